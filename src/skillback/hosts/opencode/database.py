"""Reading OpenCode's database without leaving a trace.

The file also holds the user's credentials, so it is never copied, and SQLite is told to refuse
every table but those of sessions.
"""

from __future__ import annotations

import os
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

_TABLES = ("session", "message", "part", "session_message")
_BUSY_SECONDS = 3

# A session's own time is not kept up while it runs, so its last message and part are asked too.
# Each is one step in an index.
_STAMPS = """
SELECT id, printf('%s:%s:%s', time_updated,
    (SELECT id || '@' || time_updated FROM message WHERE session_id = session.id
        ORDER BY time_created DESC, id DESC LIMIT 1),
    (SELECT id || '@' || time_updated FROM part WHERE session_id = session.id
        ORDER BY rowid DESC LIMIT 1))
FROM session ORDER BY time_created, id
"""


def session_stamps(path: str) -> list[tuple[str, str]]:
    """Each session's id, and a text that changes when the session does. Raises OSError."""
    with open_database(path) as database:
        return [(str(session), stamp) for session, stamp in database.execute(_STAMPS)]


@contextmanager
def open_database(path: str) -> Iterator[sqlite3.Connection]:
    """One snapshot of the session tables. SQLite's errors are raised as OSError."""
    path = os.path.realpath(path)
    if not os.path.isfile(path):
        os.listdir(path)  # raises, with the reason
        raise OSError(0, "not a regular file")
    if not os.access(path, os.R_OK):
        raise PermissionError(13, "Permission denied")
    options = _traceless_options(path)
    address = f"{Path(path).as_uri()}?mode=ro&{options}"
    try:
        with closing(sqlite3.connect(address, timeout=_BUSY_SECONDS, uri=True)) as database:
            if options.startswith("vfs"):
                database.execute("PRAGMA locking_mode = EXCLUSIVE")
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            database.execute("BEGIN")
            database.set_authorizer(_sessions_only)
            yield database
    except sqlite3.Error as error:
        raise OSError(0, f"not a readable OpenCode database ({error})") from error


def _traceless_options(path: str) -> str:
    """With `mode=ro` alone, SQLite creates `-wal` and `-shm` files, and fails if it cannot."""
    if os.path.exists(path + "-wal"):
        if os.path.exists(path + "-shm"):  # in use, or left by a crash
            return "readonly_shm=1"
        if _log_has_commit(path + "-wal"):  # a copy: index the log in memory, without locks
            return "vfs=win32-none" if os.name == "nt" else "vfs=unix-none"
    return "immutable=1"


def _log_has_commit(path: str) -> bool:
    """Whether a write-ahead log starts with a whole transaction (sqlite.org/fileformat2.html).

    A connection without locks would delete a log that has none when it closes.
    """
    with open(path, "rb") as log:
        header = log.read(32)
        if len(header) < 32 or header[:4] not in (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83"):
            return False
        order, page_size = "<>"[header[3] & 1], int.from_bytes(header[8:12])
        total = _checksum(header[:24], order, (0, 0))
        if struct.pack(">II", *total) != header[24:] or page_size not in [
            2**n for n in range(9, 17)
        ]:
            return False
        while len(frame := log.read(24 + page_size)) == 24 + page_size:
            total = _checksum(frame[:8] + frame[24:], order, total)
            if frame[8:24] != header[16:24] + struct.pack(">II", *total):
                return False
            if any(frame[4:8]):
                return True
    return False


def _checksum(data: bytes, order: str, start: tuple[int, int]) -> tuple[int, int]:
    first, second = start
    for even, odd in struct.iter_unpack(f"{order}II", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second


def _sessions_only(action: int, table: str | None, *_: str | None) -> int:
    is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION) or (
        action == sqlite3.SQLITE_READ and table in _TABLES
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
