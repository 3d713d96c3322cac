"""Erasing sessions, or all that was recorded, from a project's learning folder."""

from __future__ import annotations

import os
from collections.abc import Collection

from skillback.common.jsonl import blank_lines
from skillback.common.temporaries import sweep
from skillback.stores.learning import folder as files
from skillback.stores.learning.folder import Learning, text_in

_LOGS = (files.FEEDBACK, files.RUNS, files.OUTCOMES)
# The proposals go last, since only they say whose these are.
_ABOUT_THE_TASK = (files.APPLIED, files.DRIFT, files.DRIFT_PROMPT, files.PROPOSALS)


def erase_sessions(learning: Learning, sessions: Collection[str]) -> None:
    for name in _LOGS:
        blank_lines(learning.path(name), lambda row: text_in(row, "session_id") in sessions)
    if text_in(learning.state(files.PROPOSALS), "sessionId") in sessions:
        _delete(learning, _ABOUT_THE_TASK)
    if not (watched := learning.state(files.WATCH, versioned=False)).keys().isdisjoint(sessions):
        others = {session: size for session, size in watched.items() if session not in sessions}
        learning.save(files.WATCH, others, versioned=False)


def erase_all(learning: Learning) -> None:
    """The lessons stay, being meant for git. So does a focus, or it could not be undone."""
    _delete(learning, (*_LOGS, *_ABOUT_THE_TASK, files.WATCH, files.ALERTS))


def _delete(learning: Learning, names: Collection[str]) -> None:
    for name in filter(learning.has, names):
        os.unlink(learning.path(name))
    sweep(os.path.dirname(learning.path(files.PROPOSALS)))
