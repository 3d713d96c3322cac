"""The lessons queue: one line for each session that ended. It is append-only, and others read it.

Hooks use this module, so it imports nothing heavy.
"""

from __future__ import annotations

import os
import time

from skillback.common.folders import user_home
from skillback.common.jsonl import append_jsonl, read_jsonl

_OUR_NAMES = {"claude": "claude-code", "codex-cli": "codex", "gemini-cli": "gemini"}


def queue_file(home: str = "") -> str:
    return os.path.join(home or user_home(), ".agents", "lessons", "queue.jsonl")


def processed_file(home: str = "") -> str:
    return os.path.join(os.path.dirname(queue_file(home)), "processed.jsonl")


def host_name(cli: object) -> str:
    """Our name for the host that a line names."""
    name = str(cli).strip().lower()
    return _OUR_NAMES.get(name, name)


def enqueue(host: str, session: str, cwd: str, transcript: str, reason: str) -> None:
    append_jsonl(queue_file(), [row(_now(), host, session, cwd, transcript, reason)], private=True)


def row(at: str, host: str, session: str, cwd: str, transcript: str, reason: str) -> dict[str, str]:
    return {
        "queued_at": at,
        "cli": host,
        "session_id": session,
        "cwd": cwd,
        "transcript_path": transcript,
        "reason": reason,
    }


def projects() -> dict[tuple[str, str], str]:
    """The folder of each session that was ever queued, by host and id."""
    return {
        (host_name(row.get("cli")), session): str(row.get("cwd") or "")
        for _, row in read_jsonl(queue_file())
        if isinstance(session := row.get("session_id"), str)
    }


def mark_processed(sessions: list[tuple[str, str]], outcome: str) -> None:
    rows = (
        {"processed_at": _now(), "session_id": session, "cli": host, "outcome": outcome}
        for host, session in sessions
    )
    append_jsonl(processed_file(), rows, private=True)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
