"""How much a group of signals proves, and how many clean uses it takes to call it fixed."""

from __future__ import annotations

import math
from collections.abc import Sequence

from skillback.analysis.kinds import FROM_CONVERSATION, PRECONDITIONS, REQUIREMENTS, Kind
from skillback.model.facts import Cause, Proof, Result, SignalRow
from skillback.model.findings import Tally

# People push back on about one prompt in seven, skill or no skill.
_USUAL_PUSHBACK_RATE = 0.15
_CHANCE = 0.02
_FAR_COMMONER = 5
_LOOP_REPEATS = 2
_CHAIN_DEPARTURES = 2
_NEVER_MINOR = (
    "repeated-command-loop",
    "workaround-chain",
    "scope-boundary-blind-spot",
    "trigger-miss",
)


def confidence(signals: Sequence[SignalRow], tally: Tally, all_sessions: int) -> str:
    """`Confirmed` or `Likely` for a finding, `Possible` for a lead.

    `all_sessions` is the number in which the skill was used while it could have had the fault.
    """
    best = min(signal.proof for signal in signals)
    kind = signals[0].cause.kind
    if best <= Proof.LIKELY:
        is_about_the_machine = kind in REQUIREMENTS or kind in PRECONDITIONS
        if is_about_the_machine and tally.elsewhere >= _FAR_COMMONER * tally.sessions:
            return "Possible"
        return "Confirmed" if best is Proof.CONFIRMED else "Likely"
    if tally.elsewhere > tally.sessions or _is_cured_by_chance(signals):
        return "Possible"

    def sessions(proof: Proof) -> int:
        return len({signal.session for signal in signals if signal.proof <= proof})

    is_proven = (
        sum(signal.proof <= Proof.TWO_FAILURES for signal in signals) >= 2
        or sessions(Proof.TWO_SESSIONS) >= 2
        or sessions(Proof.THREE_SESSIONS) >= max(3, all_sessions / 10)
        or (
            (recurring := sessions(Proof.NOT_CHANCE)) >= 3
            and _chance_of(recurring, all_sessions) < _CHANCE
        )
    )
    return "Likely" if is_proven else "Possible"


def is_worth_a_look(signals: Sequence[SignalRow]) -> bool:
    """Whether unproven signals make a lead. One slip that the skill has no part in does not."""
    return (
        len({signal.session for signal in signals}) > 1
        or signals[0].cause.kind in FROM_CONVERSATION
        or any(signal.cause.lines or signal.cause.in_text for signal in signals)
        or habit(signals) is not None
    )


def habit(signals: Sequence[SignalRow]) -> tuple[str, str] | None:
    """The pattern and category of how the agent struggled, if it did."""
    if any(signal.repeats >= _LOOP_REPEATS for signal in signals):
        in_text = any(signal.cause.in_text for signal in signals)
        return "repeated-command-loop", "wrong-or-stale-guidance" if in_text else "missing-detail"
    if any(signal.departures >= _CHAIN_DEPARTURES for signal in signals):
        return "workaround-chain", "missing-case"
    return None


def outcome(signals: Sequence[SignalRow]) -> str:
    """How it usually ended. In each use, the last signal tells."""
    endings = list({signal.use: signal.result for signal in signals}.values())
    return str(max(reversed(endings), key=endings.count))


def severity(cause: Cause, confidence: str, outcome: str, pattern: str) -> str:
    if cause.kind in (Kind.DEPRECATED, Kind.PROCEDURE):
        return "Low"
    if confidence == "Possible":
        return "Medium" if cause.in_text or pattern in _NEVER_MINOR else "Low"
    is_blocking = confidence == "Confirmed" or outcome == Result.UNRESOLVED
    return "High" if cause.in_text and is_blocking and outcome != Result.SOLVED else "Medium"


def clean_uses_needed(failed: int, uses: int, *, edited: bool) -> int:
    """Enough that the old failure rate would rarely give so many by luck.

    Without an edit there is no reason to expect a change, so it takes more.
    """
    luck, least, most = (0.1, 3, 10) if edited else (0.01, 5, 30)
    if not 0 < failed < uses:
        return least
    return max(least, min(most, math.ceil(math.log(luck) / math.log(1 - failed / uses))))


def _is_cured_by_chance(signals: Sequence[SignalRow]) -> bool:
    """An unexplained error passed after a different step each time, so it passed by itself."""
    steps = {s.session: s.cause.first for s in signals if s.cause.kind == Kind.OTHER}.values()
    is_a_gap = not any(s.cause.in_text or s.cause.corrected or s.cause.unsafe for s in signals)
    named = [step for step in steps if step]
    return (
        is_a_gap and bool(named) and len({step.partition(" ")[0] for step in named}) == len(named)
    )


def _chance_of(hits: int, tries: int) -> float:
    """Of at least this many sessions with pushback, at the usual rate."""
    rate, tries = _USUAL_PUSHBACK_RATE, max(tries, hits)
    exactly, fewer = (1 - rate) ** tries, 0.0
    for seen in range(hits):
        fewer += exactly
        exactly *= (tries - seen) / (seen + 1) * rate / (1 - rate)
    return 1 - fewer
