"""The sessions that wait for triage: those in the queue, less those that are processed.

Both files are only ever appended to, so a hook that writes meanwhile loses nothing.
"""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from skillback.common.clock import instant, now, parse_instant, rfc3339
from skillback.common.home import Home
from skillback.common.jsonl import append_jsonl, read_jsonl
from skillback.stores import queue

if TYPE_CHECKING:
    from skillback.common.errors import Warn

_LINES_NAMED = 10
_LAST_SECOND = 2.0**37
_decode = msgspec.json.Decoder().decode


class Entry(Struct, gc=False):
    """A session's latest line in the queue. Times are Unix times, and 0 if they are not known."""

    session: str
    cli: str
    queued: float
    cwd: str
    transcript: str
    line: int  # the last that names this session
    read_to: float = 0  # what happened up to then has been triaged

    @property
    def host(self) -> str:
        return queue.host_name(self.cli)


class Mark(Struct, gc=False):
    """How far a processed session was taken. Another tool's line gives only `processed_at`."""

    queued: float
    line: int | None
    read_to: float


class Queue(Struct):
    waiting: list[Entry]  # oldest first
    processed: dict[str, Mark]


def read_queue(home: Home, warn: Warn) -> Queue:
    # The processed file first: a line that a run adds between the two reads then costs nothing.
    processed = {
        session: _mark(row) for _, session, row in _rows(queue.processed_file(home.path), warn)
    }
    latest: dict[str, Entry] = {}
    for line, session, row in _rows(queue.queue_file(home.path), warn):
        queued = _seconds(row.get("queued_at"))
        if (known := latest.get(session)) and known.queued > queued > 0:
            known.line = line
        else:
            cli, cwd, transcript = row.get("cli"), row.get("cwd"), row.get("transcript_path")
            latest[session] = Entry(
                session, str(cli or "unknown"), queued, str(cwd or ""), str(transcript or ""), line
            )
    waiting = []
    for entry in latest.values():
        if mark := processed.get(entry.session):
            # The line tells two entries of the same second apart.
            if entry.queued <= mark.queued and (mark.line is None or entry.line <= mark.line):
                continue
            entry.read_to = mark.read_to
        waiting.append(entry)
    waiting.sort(key=lambda entry: entry.queued)
    return Queue(waiting, processed)


def backfill(entries: Iterable[Entry]) -> None:
    rows = (
        queue.row(_stamp(e.queued), e.cli, e.session, e.cwd, e.transcript, "backfill")
        for e in entries
    )
    append_jsonl(queue.queue_file(), rows, private=True)


def record(outcomes: Iterable[tuple[Entry, str, float]]) -> None:
    """Mark each entry as processed, with its outcome and how far its session was read."""
    rows = (
        {
            "processed_at": rfc3339(now()),
            "session_id": entry.session,
            "cli": entry.cli,
            "outcome": outcome,
            "queued_at": _stamp(entry.queued),
            "queue_line": entry.line,
            "read_to": _stamp(read_to),
        }
        for entry, outcome, read_to in outcomes
    )
    append_jsonl(queue.processed_file(), rows, private=True)


def _mark(row: dict[str, Any]) -> Mark:
    if type(line := row.get("queue_line")) is int:
        return Mark(_seconds(row.get("queued_at")), line, _seconds(row.get("read_to")))
    processed = _seconds(row.get("processed_at"))
    return Mark(processed or _LAST_SECOND, None, processed or _LAST_SECOND)


def _rows(path: str, warn: Warn) -> Iterator[tuple[int, str, dict[str, Any]]]:
    problems: list[str] = []
    for line, row in read_jsonl(path, problems.append, _loads):
        if type(session := row.get("session_id")) is str and (session := session.strip()):
            yield line, session, row
        else:
            problems.append(f"{path}, line {line}: it has no session_id; skipped.")
    for problem in problems[:_LINES_NAMED]:
        warn(problem)
    if len(problems) > _LINES_NAMED:
        warn(f"{path}: {len(problems) - _LINES_NAMED:,} more lines were skipped.")


def _loads(line: str) -> Any:
    try:
        return _decode(line)
    except ValueError:
        return json.loads(line)  # which takes a lone surrogate


def _seconds(written: object) -> float:
    """To the millisecond, as it is written back. A number is Unix seconds or milliseconds."""
    if type(written) is str and (when := parse_instant(written)):
        seconds = when.timestamp()
    elif isinstance(written, int | float) and 0 < written < _LAST_SECOND * 1000:
        seconds = written / 1000 if written > _LAST_SECOND else written
    else:
        return 0
    if not 0 < seconds < _LAST_SECOND:
        return 0
    return seconds if seconds % 1 == 0 else round(seconds, 3)


def _stamp(seconds: float) -> str:
    return rfc3339(instant(round(seconds, 3)), millis=seconds % 1 != 0)
