"""The lessons queue: one line for each session that ended. It is append-only, and others read it.

Hooks use this module, so it imports nothing heavy.
"""

from __future__ import annotations

import os
import time

from skillback.common.folders import user_home
from skillback.common.jsonl import append_jsonl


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


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
