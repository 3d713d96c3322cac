"""Opening the index: creating, migrating, refusing a newer one, and setting a damaged one aside."""

from __future__ import annotations

import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, TypeVar

from skillback.common.digest import digest
from skillback.common.errors import SkillbackError
from skillback.common.files import cannot_write, make_folder
from skillback.common.folders import data_folder
from skillback.common.home import Home
from skillback.common.locks import FileLock
from skillback.index.migrations import MIGRATIONS

if TYPE_CHECKING:
    from skillback.common.errors import Warn

Index = sqlite3.Connection
T = TypeVar("T")

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_WAIT_SECONDS = 60


class DamagedIndex(Exception):
    """The file is a database, but its rows or tables are not what we wrote."""


def index_path(home: Home) -> str:
    """Another home has an index of its own, so that its uses never mix with the user's."""
    if home.is_own:
        return os.path.join(data_folder(), "index.db")
    return os.path.join(data_folder(), "homes", f"{digest(os.path.realpath(home.path))}.db")


def with_index(path: str, work: Callable[[Index], T], warn: Warn) -> T:
    """Run `work` on the index. If the index proves damaged, it runs again on a new one."""
    for is_last_try in (False, True):
        identity = _identity(path)
        try:
            with closing(_open(path)) as index:
                return work(index)
        except (sqlite3.DatabaseError, DamagedIndex) as error:
            if is_last_try or not _means_damage(error):
                raise SkillbackError(
                    f"cannot use the index {path}: {error}.",
                    "Nothing is lost. Check the folder's permissions and free space, or set"
                    " SKILLBACK_HOME to another folder.",
                ) from error
            _set_aside(path, identity, warn)
    raise AssertionError


@contextmanager
def transaction(index: Index) -> Iterator[None]:
    index.execute("BEGIN IMMEDIATE")
    with index:
        yield


def _open(path: str) -> Index:
    try:
        make_folder(os.path.dirname(path), private=True)
        if not os.path.exists(path):
            os.close(os.open(path, os.O_CREAT | os.O_RDWR, 0o600))
    except OSError as error:
        raise cannot_write(path, error) from error
    index = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    try:
        if _version(index, path) < len(MIGRATIONS):
            with FileLock(path + ".lock", _WAIT_SECONDS, private=True):
                _migrate(index, _version(index, path))
        index.execute("PRAGMA foreign_keys = ON")
        index.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        index.close()
        raise
    return index


def _version(index: Index, path: str) -> int:
    (version,) = index.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise SkillbackError(
            f"{path} was written by a newer skillback (format {version}; this one reads up to"
            f" {len(MIGRATIONS)}).",
            "It was not touched. Upgrade skillback, or set SKILLBACK_HOME to another folder.",
        )
    return int(version)


def _migrate(index: Index, version: int) -> None:
    index.execute("PRAGMA journal_mode = WAL")
    for number, (_name, script) in enumerate(MIGRATIONS[version:], version + 1):
        index.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")


def _means_damage(error: Exception) -> bool:
    if isinstance(error, DamagedIndex) or getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED:
        return True
    signs = (
        "no such table",
        "no such column",
        "already exists",
        "Could not decode",
        "unsupported file",
    )
    return any(sign in str(error) for sign in signs)


def _identity(path: str) -> int | None:
    return os.stat(path).st_ino if os.path.exists(path) else None


def _set_aside(path: str, identity: int | None, warn: Warn) -> None:
    """The index outlives transcripts, so even a damaged one may be the only record: keep it."""
    with FileLock(path + ".lock", _WAIT_SECONDS, private=True):
        if _identity(path) != identity:
            return  # another run has already replaced it
        aside = f"{path}.damaged-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        for ending in ("-wal", "-shm", ""):
            if os.path.exists(path + ending):
                os.replace(path + ending, aside + ending)
    warn(f"the index was damaged. It is kept as {aside}; a new one is built from the transcripts.")
