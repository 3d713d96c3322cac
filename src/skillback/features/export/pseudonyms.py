"""Names for a person, a session or a finding that only this machine can connect to them."""

from __future__ import annotations

import hmac
import os
import secrets
from contextlib import suppress

from skillback.common.errors import SkillbackError
from skillback.common.files import write_atomic
from skillback.common.folders import data_folder
from skillback.common.jsonl import compact, read_versioned
from skillback.common.locks import FileLock
from skillback.diagnosis.scope import Scope

_VERSION = 1
_KEY_BYTES = 32
ID_LENGTH = 24


def key_of(scope: Scope) -> bytes:
    """Each home is another person."""
    if scope.is_demo:
        return b"demo"
    home = "" if scope.home.is_own else os.path.realpath(scope.home.path)
    return hmac.digest(_stored_key(), os.fsencode(home), "sha256")


def pseudonym(key: bytes, *parts: str) -> str:
    return hmac.digest(key, "\0".join(parts).encode(errors="replace"), "sha256").hex()[:ID_LENGTH]


def _stored_key() -> bytes:
    path = os.path.join(data_folder(), "export-key.json")
    if not os.path.exists(path):
        with FileLock(f"{path}.lock", private=True):
            if not os.path.exists(path):
                new = {"version": _VERSION, "key": secrets.token_hex(_KEY_BYTES)}
                write_atomic(path, compact(new) + "\n", private=True)
    with suppress(ValueError):
        if len(key := bytes.fromhex(str(read_versioned(path, _VERSION).get("key")))) == _KEY_BYTES:
            return key
    raise SkillbackError(
        f"{path} cannot be read, is damaged, or was written by a newer skillback.",
        "Nothing was exported. Restore the file, or delete it and count as a new person.",
    )
