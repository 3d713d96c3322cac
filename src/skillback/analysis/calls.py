"""Following an agent's calls: which went wrong, and what came before and after each."""

from __future__ import annotations

import os
from collections import deque

from msgspec.structs import replace

from skillback.analysis.blame import signal_for
from skillback.analysis.detectors.unprepared import MAY_BE_UNPREPARED
from skillback.analysis.errors import Problem, counts_as_failure, explain
from skillback.analysis.incidents import Incident, Step, Use
from skillback.analysis.kinds import HARMLESS
from skillback.common.home import Home
from skillback.model.events import Call, Thread
from skillback.model.facts import Facts, FailureRow

_CALLS_BEFORE = 30
_CALLS_AFTER = 15  # how long to wait for the call that works
_KEPT_OUTPUT = 6000
_MAX_SUSPECTS = 8


class CallWatch:
    def __init__(self, facts: Facts, home: Home) -> None:
        self._facts = facts
        self._home = home
        self._recent: deque[Step] = deque(maxlen=_CALLS_BEFORE)
        self._open: deque[tuple[Incident, str]] = deque()

    def problem_of(self, call: Call, thread: Thread, owner: Use | None) -> Problem | None:
        """Why a call did not work, noted as a failure if it counts as one."""
        if call.plugin_hook:
            return explain(call)
        if not counts_as_failure(call):
            return None
        problem = explain(call)
        error = "" if problem.kind in HARMLESS else problem.error_id(call)
        if error or owner:
            use = owner.row.id if owner else ""
            self._facts.failures.append(FailureRow(call.id, thread.session, call.at, use, error))
        return problem

    def follow(self, step: Step) -> None:
        if len(step.call.output) > 2 * _KEPT_OUTPUT:
            output = f"{step.call.output[:_KEPT_OUTPUT]}\n{step.call.output[-_KEPT_OUTPUT:]}"
            step = replace(step, call=replace(step.call, output=output))
        self._recent.append(step)
        for incident, _ in self._open:
            incident.after.append(step)
        while self._open and len(self._open[0][0].after) >= _CALLS_AFTER:
            self._judge()

    def open_incident(
        self, session: str, owner: Use | None, late: bool, uses: list[Use], turn: int, prompt: str
    ) -> None:
        """The call just followed went wrong. It is judged once enough later calls are known.

        `uses` are the last of each skill, the oldest first.
        """
        *before, step = self._recent
        if step.problem is None:
            return
        if step.problem.kind in HARMLESS and not (owner and step.problem.kind in MAY_BE_UNPREPARED):
            return
        suspects = uses[::-1][:_MAX_SUSPECTS]
        current = frozenset(use.row.id for use in suspects if use.turn == turn)
        incident = Incident(
            step, step.problem, before, owner, late, suspects, current, prompt, self._is_missing
        )
        self._open.append((incident, session))

    def finish(self) -> None:
        while self._open:
            self._judge()

    def _judge(self) -> None:
        if signal := signal_for(*self._open.popleft()):
            self._facts.signals.append(signal)

    def _is_missing(self, recorded: str) -> bool:
        """Absent from a folder that is still here. A deleted project proves nothing."""
        path = self._home.locate(recorded)
        nearby = os.path.dirname(os.path.dirname(path))
        return "\0" not in path and os.path.isdir(nearby) and not os.path.exists(path)
