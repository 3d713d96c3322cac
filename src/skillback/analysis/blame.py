"""From an incident to a signal: which skill, if any, and what it cost."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.broken_script import broken_script
from skillback.analysis.detectors.call_template import call_template
from skillback.analysis.detectors.code_sample import code_sample
from skillback.analysis.detectors.dead_link import dead_link
from skillback.analysis.detectors.gap import gap
from skillback.analysis.detectors.missing_file import missing_file
from skillback.analysis.detectors.missing_requirement import missing_requirement
from skillback.analysis.detectors.plugin_hook import plugin_hook
from skillback.analysis.detectors.replaced_word import replaced_word
from skillback.analysis.detectors.stale_command import stale_command
from skillback.analysis.detectors.unprepared import MAY_BE_UNPREPARED, unprepared
from skillback.analysis.detectors.unquoted_glob import unquoted_glob
from skillback.analysis.error_texts import LOOKS_AROUND
from skillback.analysis.incidents import Detector, Evidence, Incident, Step, Use
from skillback.analysis.kinds import HARMLESS, PRECONDITIONS, Kind
from skillback.common.digest import digest
from skillback.model.events import Tool
from skillback.model.facts import Cause, Proof, Result, SignalRow

# Each looks for proof in one skill's text. The first that finds any decides.
DETECTORS: tuple[Detector, ...] = (
    stale_command,
    unquoted_glob,
    replaced_word,
    missing_file,
    broken_script,
    missing_requirement,
    code_sample,
    dead_link,
    call_template,
    plugin_hook,
)
_FILE = re.compile(r"[\w./-]+\.[a-z]\w{1,4}")


def signal_for(incident: Incident, session: str) -> SignalRow | None:
    found = _blame(incident)
    if found is None:
        return None
    use, (cause, proof, fix) = found
    if use.row.id not in incident.current:
        proof = max(proof, Proof.LIKELY)
    if incident.problem.is_guess:
        proof = max(proof, Proof.THREE_SESSIONS)
    again = [step for step in _until_a_change(incident) if _is_same_error(incident, step)]
    calls, tokens = _cost(incident, again[0] if again else fix)
    result = Result.UNRESOLVED
    if fix:
        is_rewritten = cause.corrected or (cause.unsafe and not incident.repeat_that_worked())
        result = Result.WORKED_AROUND if is_rewritten else Result.SOLVED
    elif _was_done_another_way(incident):
        result = Result.WORKED_AROUND
    # Two unexplained errors differ only in their wording, which is not stored.
    detail = incident.problem.detail if not cause.subject else ""
    if incident.problem.kind in MAY_BE_UNPREPARED and not cause.in_text:
        detail = cause.first or cause.corrected  # all red tests look alike, so the cure must recur
    elif cause.kind == Kind.BAD_VALUE and incident.problem.kind is Kind.OTHER:
        detail = ""
    return SignalRow(
        incident.call.id,
        session,
        incident.call.at,
        use.row.id,
        use.row.skill,
        use.row.name,
        signature_of(cause, detail if cause.kind != Kind.NOT_EXECUTABLE else ""),
        incident.problem.error_id(incident.call),
        proof,
        result,
        replace(cause, subject=cause.subject[:200]),
        calls,
        tokens,
        len(again),
        _departures(incident) if cause.lines else 0,
    )


def signature_of(cause: Cause, detail: str = "") -> str:
    # What breaks inside a script is one fault, whichever subcommand led there.
    is_inside = cause.in_text and cause.kind in (Kind.CRASH, Kind.OTHER, *PRECONDITIONS)
    shape = cause.shape.partition(" ")[0] if is_inside else cause.shape
    return digest(cause.kind, cause.subject, shape, detail)


def _blame(incident: Incident) -> tuple[Use, Evidence] | None:
    kind, owner = incident.problem.kind, incident.owner
    if kind not in HARMLESS:
        if any(map(incident.is_being_written, incident.suspects)):
            return None
        for use in incident.suspects:
            for detect in DETECTORS:
                if evidence := detect(incident, use):
                    return use, evidence
    find_gap = unprepared if kind in MAY_BE_UNPREPARED else gap
    if owner and (evidence := find_gap(incident, owner)):
        return owner, evidence
    return None


def _until_a_change(incident: Incident) -> list[Step]:
    """The calls that follow, up to an edit or a wait. A retry after those is no loop."""
    steps = []
    for step in incident.after:
        if step.call.tool is Tool.EDIT or any(ran.program == "sleep" for ran in step.commands):
            break
        steps.append(step)
    return steps


def _is_same_error(incident: Incident, step: Step) -> bool:
    error = incident.problem.error_id(incident.call)
    return step.problem is not None and step.problem.error_id(step.call) == error


def _cost(incident: Incident, end: Step | None) -> tuple[int, int]:
    """The calls and tokens from the failure up to the next try, or just the failed call's."""
    calls = incident.after.index(end) + 1 if end else 1
    last = end or (incident.after[0] if incident.after else incident.step)
    return calls, last.tokens - incident.step.tokens


def _was_done_another_way(incident: Incident) -> bool:
    """Another program then worked on the file that the failed command was given."""
    failed = incident.problem.command
    if failed is None:
        return False
    files = {word.text for word in failed.arguments if _FILE.fullmatch(word.text)}
    return bool(files) and any(
        ran.program not in (failed.program, "git", *LOOKS_AROUND)
        and not files.isdisjoint(ran.texts)
        for _, ran in incident.working_commands()
    )


def _departures(incident: Incident) -> int:
    """How many other commands failed in a row as the agent looked for another way."""
    tried: set[str] = set()
    for step in _until_a_change(incident):
        acts = [ran for ran in step.commands if ran.program not in LOOKS_AROUND]
        if acts and step.worked:
            return len(tried) + bool(tried)
        if acts and step.call.target != incident.call.target:
            tried.add(step.call.target)
    return len(tried)
