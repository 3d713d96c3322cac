"""The lessons queue: one line for each session that ended. It is append-only, and others read it.

Hooks use this module, so it imports nothing heavy.
"""

from __future__ import annotations

import os
import time

from skillback.common.folders import user_home
from skillback.common.jsonl import append_jsonl, read_jsonl

_OUR_NAMES = {"claude": "claude-code", "codex-cli": "codex", "gemini-cli": "gemini"}


def queue_file() -> str:
    return os.path.join(user_home(), ".agents", "lessons", "queue.jsonl")


def processed_file() -> str:
    return os.path.join(os.path.dirname(queue_file()), "processed.jsonl")


def enqueue(host: str, session: str, cwd: str, transcript: str, reason: str) -> None:
    row = {
        "queued_at": _now(),
        "cli": host,
        "session_id": session,
        "cwd": cwd,
        "transcript_path": transcript,
        "reason": reason,
    }
    append_jsonl(queue_file(), [row], private=True)


def projects() -> dict[tuple[str, str], str]:
    """The folder of each session that was ever queued, by host and id."""
    return {
        (_OUR_NAMES.get(host := str(row.get("cli")), host), session): str(row.get("cwd") or "")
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
