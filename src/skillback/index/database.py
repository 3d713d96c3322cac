"""Working on the index, also when it is damaged, busy or cannot be written."""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from skillback.common.digest import digest
from skillback.common.errors import SkillbackError
from skillback.common.folders import data_folder
from skillback.common.home import Home
from skillback.index.connection import Index, connect, migrate, open_index, transaction

if TYPE_CHECKING:
    from skillback.common.errors import Warn

__all__ = [
    "DamagedIndex", "Index", "index_copy", "index_path", "read_index", "transaction", "with_index",
]  # fmt: skip

T = TypeVar("T")

_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_DAMAGE_SIGNS = (
    "no such table", "no such column", "already exists", "Could not decode", "unsupported file",
)  # fmt: skip
_NOT_WRITABLE = (
    sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR,
)  # fmt: skip

# Copies are not files, so they are kept here: by the name that `index_copy` gave, and by the path
# of an index that cannot be written, with its stamp.
_named_copies: dict[str, Index] = {}
_stand_ins: dict[str, tuple[object, Index]] = {}
_one_thread = threading.RLock()


class DamagedIndex(Exception):
    """The file is a database, but its rows or tables are not what we wrote."""


def index_path(home: Home) -> str:
    """Another home has an index of its own, so that its uses never mix with the user's."""
    if home.is_own:
        return os.path.join(data_folder(), "index.db")
    return os.path.join(data_folder(), "homes", f"{digest(os.path.realpath(home.path))}.db")


def with_index(path: str, work: Callable[[Index], T], warn: Warn) -> T:
    """Run `work` on the index. If the index proves damaged, it runs again on a new one."""
    if copy := _named_copies.get(path):
        return _on_copy(copy, work)
    # What is rescued may hold the damage, so the second new index starts empty.
    for rescue in (True, False, None):
        identity = _identity(path)
        try:
            with closing(open_index(path)) as index:
                return work(index)
        except (sqlite3.DatabaseError, DamagedIndex) as error:
            if rescue is None or not means_damage(error):
                raise _unusable(path, error) from error
        from skillback.index.rescue import replace_damaged

        try:
            replace_damaged(path, identity, warn, rescue=rescue)
        except sqlite3.DatabaseError as error:
            raise _unusable(path, error) from error
    raise AssertionError


def read_index(path: str, work: Callable[[Index], T], warn: Warn) -> T:
    """For `work` that saves nothing but a scan. If the index cannot be written, a copy will do."""
    stamp, copy = _stand_ins.get(path, (None, None))
    if not copy or stamp != _stamp(path):
        try:
            return with_index(path, work, warn)
        except SkillbackError as error:
            cause = error.__cause__
            if not (isinstance(cause, OSError) or _code(cause) in _NOT_WRITABLE):
                raise
            stamp, copy = _stand_ins[path] = _stamp(path), _copy_of(path, warn)
            warn(f"{error.message} This result is up to date, but what is new was not saved.")
    return _on_copy(copy, work)


@contextmanager
def index_copy(path: str, warn: Warn) -> Iterator[str]:
    """A name to use in place of `path`, for a run that promises to write nothing."""
    with closing(_copy_of(path, warn)) as copy:
        _named_copies[name := f"{path} (copy {id(copy)})"] = copy
        try:
            yield name
        finally:
            del _named_copies[name]


def _copy_of(path: str, warn: Warn) -> Index:
    from skillback.common.sqlite_files import connect_traceless

    copy = connect("", path)
    try:
        stamp = None
        # Read without locks, the file may change meanwhile.
        while os.path.exists(path) and stamp != (stamp := _stamp(path)):
            with closing(connect_traceless(path, 5)) as source:
                source.backup(copy)
        migrate(copy)
        if copy.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise DamagedIndex("it is damaged")
    except (sqlite3.DatabaseError, DamagedIndex, OSError) as error:
        warn(f"cannot read the index {path} ({error}), so only existing transcripts count.")
        copy.close()
        migrate(copy := connect("", path))
    return copy


def _on_copy(copy: Index, work: Callable[[Index], T]) -> T:
    try:
        with _one_thread:
            return work(copy)
    except (sqlite3.DatabaseError, DamagedIndex) as error:
        raise _unusable(copy.path, error) from error


def _unusable(path: str, error: Exception) -> SkillbackError:
    if _code(error) == sqlite3.SQLITE_BUSY:
        return SkillbackError(
            f"the index {path} is locked by another run.",
            "Nothing is lost. Try again when that run has finished.",
        )
    return SkillbackError(
        f"cannot use the index {path}: {_cause(path, error)}.",
        "Nothing is lost. Check the folder's permissions and free space, or set SKILLBACK_HOME to"
        " another folder.",
    )


def _cause(path: str, error: Exception) -> str:
    """SQLite's own words do not tell a full disk or a read-only folder from other faults."""
    folder = os.path.dirname(path)
    if _code(error) in _NOT_WRITABLE:
        if not os.access(folder, os.W_OK):
            return "its folder is read-only"
        from shutil import disk_usage

        with suppress(OSError):
            if disk_usage(folder).free < 2**16:
                return "the disk is full"
    return str(error)


def _code(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def means_damage(error: Exception) -> bool:
    is_said = isinstance(error, DamagedIndex) or _code(error) in _DAMAGED
    return is_said or any(sign in str(error) for sign in _DAMAGE_SIGNS)


def _identity(path: str) -> int | None:
    return os.stat(path).st_ino if os.path.exists(path) else None


def _stamp(path: str) -> list[tuple[int, int]]:
    stamp = []
    for file in (path, path + "-wal"):
        with suppress(OSError):
            if (status := os.stat(file)).st_size:
                stamp.append((status.st_size, status.st_mtime_ns))
    return stamp
