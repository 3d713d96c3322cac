"""What stays on this machine: a record of each attempt to send, and drafts that did not go."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress
from typing import Literal

import msgspec
from msgspec import Struct

from skillback.common.clock import now, rfc3339
from skillback.common.digest import digest
from skillback.common.files import unix_newlines, write_atomic
from skillback.common.folders import data_folder
from skillback.common.jsonl import append_jsonl, read_jsonl
from skillback.publish.draft import Draft

State = Literal["sending", "sent", "refused"]


class Record(Struct, kw_only=True):
    """`sending` is written first. With no later line for the same marks, its fate is unknown."""

    version: Literal[1]
    at: str
    state: State
    place: str
    marks: tuple[str, ...]
    body: str  # a hash
    comment_on: int | None
    approved_by: str  # terminal, token or policy
    covers: tuple[str, ...] = ()
    url: str = ""

    def is_for(self, draft: Draft) -> bool:
        same = set(self.marks) & set(draft.marks) or self.body == body_hash(draft.body)
        return self.place == draft.place.lower() and bool(same)


def folder() -> str:
    return os.path.join(data_folder(), "publish")


def record_file() -> str:
    return os.path.join(folder(), "sent.jsonl")


def body_hash(body: str) -> str:
    return digest(unix_newlines(body).strip(), length=32)


def records() -> list[Record]:
    found = []
    for _, line in read_jsonl(record_file()):
        with suppress(msgspec.ValidationError):
            found.append(msgspec.convert(line, Record))
    return found


def record_attempt(draft: Draft, approved_by: str) -> Record:
    attempt = Record(
        version=1,
        at=rfc3339(now()),
        state="sending",
        place=draft.place.lower(),
        marks=draft.marks,
        body=body_hash(draft.body),
        comment_on=draft.earlier.number if draft.earlier else None,
        approved_by=approved_by,
        covers=draft.covers,
    )
    _append(attempt)
    return attempt


def record_end(attempt: Record, state: State, url: str = "") -> None:
    _append(msgspec.structs.replace(attempt, at=rfc3339(now()), state=state, url=url))


def keep(draft: Draft) -> str:
    """Save the draft for a person to file by hand, and return the file's path."""
    write_atomic(path := _kept_file(draft), f"# {draft.title}\n\n{draft.body}", private=True)
    return path


def drop(draft: Draft) -> None:
    with suppress(OSError):
        os.unlink(_kept_file(draft))


def drop_all() -> None:
    """A kept draft does not say which sessions it came from, and can be made again."""
    shutil.rmtree(os.path.join(folder(), "drafts"), ignore_errors=True)


def _kept_file(draft: Draft) -> str:
    name = f"{draft.repo.replace('/', '-')}-{digest(*draft.marks or [draft.body])}.md"
    return os.path.join(folder(), "drafts", name)


def _append(record: Record) -> None:
    append_jsonl(record_file(), [msgspec.to_builtins(record)], private=True)
