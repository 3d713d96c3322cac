"""One session's records, from the database or from the JSON files that came before it."""

from __future__ import annotations

import errno
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, TypeVar

from skillback.hosts.lines import decode_stored, read_document
from skillback.hosts.opencode.database import open_database, session_stamps
from skillback.hosts.opencode.records import Message, Part, Session, Times, created
from skillback.hosts.protocol import ReadLog, files_under

T = TypeVar("T")


class Stored(NamedTuple):
    session: Session
    top: str  # the id of the session that the person talks to
    messages: Iterator[tuple[Message, list[Part]]]


@contextmanager
def open_session(path: str, session_id: str, log: ReadLog) -> Iterator[Stored]:
    """Raises OSError."""
    if path.lower().endswith(".json"):
        folder = os.path.dirname(path)
        session = read_document(path, Session)
        top = _top(session_id, session, lambda parent: _session_file(folder, parent))
        storage = os.path.dirname(os.path.dirname(folder))
        yield Stored(session, top, _message_files(storage, session_id))
        return
    if session_id == os.path.basename(path):
        session_stamps(path)  # this stands for a database that could not be listed: say why
    with open_database(path) as database:
        session = _session_row(database, session_id)
        if not session.id and session_id != os.path.basename(path):
            raise OSError(errno.ESTALE, "a session was deleted during the scan")
        top = _top(session_id, session, lambda parent: _session_row(database, parent))
        yield Stored(session, top, _message_rows(database, session_id, log))


def _top(session_id: str, session: Session, find: Callable[[str], Session]) -> str:
    line = [session_id]
    while session.parent_id and session.parent_id not in line:
        line.append(session.parent_id)
        session = find(session.parent_id)
    return line[-1]


def _session_row(database: sqlite3.Connection, session_id: str) -> Session:
    query = """SELECT CAST(parent_id AS TEXT), CAST(directory AS TEXT),
        CAST(time_created AS REAL) FROM session WHERE id = ?"""
    for parent, directory, time in database.execute(query, [session_id]):
        return Session(session_id, parent, directory, Times(time))
    return Session()


def _message_rows(
    database: sqlite3.Connection, session_id: str, log: ReadLog
) -> Iterator[tuple[Message, list[Part]]]:
    messages = """SELECT id, CAST(time_created AS REAL), CAST(ifnull(data, '') AS BLOB)
        FROM message WHERE session_id = ? ORDER BY time_created, id"""
    parts = "SELECT CAST(ifnull(data, '') AS BLOB) FROM part WHERE message_id = ? ORDER BY id"
    for message_id, time, data in database.execute(messages, [session_id]):
        message = decode_stored(data, Message)
        message.time = message.time or Times(time)
        rows = database.execute(parts, [message_id])
        yield message, [decode_stored(part, Part) for (part,) in rows]
    if not log.records:
        # A table that no recorded version fills. Counting its rows makes the scan say so.
        with suppress(sqlite3.OperationalError):
            unread = "SELECT count(*) FROM session_message WHERE session_id = ?"
            log.records += database.execute(unread, [session_id]).fetchone()[0]


def _session_file(folder: str, session_id: str) -> Session:
    try:
        return read_document(os.path.join(folder, f"{os.path.basename(session_id)}.json"), Session)
    except (OSError, ValueError):
        return Session()


def _message_files(storage: str, session_id: str) -> Iterator[tuple[Message, list[Part]]]:
    messages = list(_documents(os.path.join(storage, "message", session_id), Message))
    # Ids alone do not give the order: the clock in them wraps every two years.
    messages.sort(key=lambda entry: created(entry[1], 0))
    for message_id, message in messages:
        parts = _documents(os.path.join(storage, "part", message_id), Part)
        yield message, [part for _, part in parts]


def _documents(folder: str, shape: type[T]) -> Iterator[tuple[str, T]]:
    """Each file's id and content. A damaged one is empty, and the reader counts it as skipped."""
    for path in files_under(folder, (".json",), depth=0):
        try:
            document = read_document(path, shape)
        except PermissionError:
            raise
        except OSError:
            document = shape()
        yield os.path.splitext(os.path.basename(path))[0], document
