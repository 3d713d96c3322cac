"""Reading OpenCode's database without leaving a trace.

The file also holds the user's credentials, so it is never copied, and SQLite is told to refuse
every table but those of sessions.
"""

from __future__ import annotations

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from skillback.common.sqlite_files import connect_traceless

_TABLES = ("session", "message", "part", "session_message")
_BUSY_SECONDS = 3
_MAX_ROW_BYTES = 48 * 2**20  # as for a transcript's line

# A session's own time is not kept up while it runs, so its messages and parts are asked too. The
# counts come from indexes. Calls that run side by side end in any order, within the last message.
_STAMPS = """
SELECT id, printf('%s:%s:%s:%s:%s', time_updated,
    (SELECT count(*) FROM message WHERE session_id = session.id),
    (SELECT count(*) FROM part WHERE session_id = session.id),
    (SELECT id || '@' || time_updated || '@'
            || (SELECT total(time_updated) FROM part WHERE message_id = message.id)
        FROM message WHERE session_id = session.id ORDER BY time_created DESC, id DESC LIMIT 1),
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
    try:
        with closing(connect_traceless(path, _BUSY_SECONDS)) as database:
            database.text_factory = lambda data: data.decode("utf-8", "replace")
            database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _MAX_ROW_BYTES)
            database.execute("BEGIN")
            database.set_authorizer(_sessions_only)
            yield database
    except sqlite3.Error as error:
        raise OSError(errno.EIO, f"not a readable OpenCode database ({error})") from error


def _sessions_only(action: int, table: str | None, *_: str | None) -> int:
    is_allowed = action in (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION) or (
        action == sqlite3.SQLITE_READ and table in _TABLES
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY
