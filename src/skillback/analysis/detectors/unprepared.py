"""What looks like a red test, an outage or the project's bug, but goes away without an edit once
one step has prepared for it: a service is started, a folder entered, a variable set."""

from __future__ import annotations

import dataclasses
import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import shape_of, with_preparation
from skillback.analysis.errors import Problem, gave_a_verdict, name_words, only_verifies
from skillback.analysis.incidents import Evidence, Incident, Step, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.workarounds import acts, corrected_call, only_adds_flags, value_free
from skillback.model.events import Tool
from skillback.model.facts import Cause, Proof
from skillback.privacy.scrub import scrub_secrets

MAY_BE_UNPREPARED = (Kind.CHECK, Kind.OUTAGE, Kind.CRASH)
_PREPARES = re.compile(
    r"^(?:cd|export|source) |\b(?:up|start|migrate|login|activate|install|ci|sync|init|setup"
    r"|bootstrap|configure|generate|build)\b"
)
_PROBES = re.compile(r"health|status|ping|ready")
_LOCAL_OUTAGE = re.compile(r"(?i)refused|failed to connect|out of memory")


def unprepared(incident: Incident, use: Use) -> Evidence | None:
    kind, call = incident.problem.kind, incident.call
    if call.tool is not Tool.SHELL or _PROBES.search(call.target) or _edits_first(incident):
        return None
    if kind is Kind.OUTAGE and not _LOCAL_OUTAGE.search(incident.problem.line):
        return None
    for command in reversed(incident.step.commands):
        if command.guarded or command.program == "git" or only_verifies(command):
            continue
        as_other = dataclasses.replace(incident, problem=Problem(Kind.OTHER, command=command))
        for match in as_other.matches(use):
            text, place = match.text, match.documented.words[0].start
            if not match.is_complete or text.foresees_failure(place):
                break
            lines = (text.line_at(place),)
            cause = Cause(Kind.OTHER, shape=shape_of(as_other, use), file=text.file, lines=lines)
            is_a_build = kind is Kind.CHECK and "build" in name_words(command)
            evidence = _cured(cause, as_other, use, may_add_flags=is_a_build)
            if evidence and evidence.fix and _is_the_only_change(as_other, evidence.fix, use):
                return evidence
            break
    return None


def _edits_first(incident: Incident) -> bool:
    """By far the commonest answer to a red test, and it takes no parser to see."""
    steps = (s for s in incident.after if s.worked and s.call.tool in (Tool.EDIT, Tool.SHELL))
    first = next(steps, None)
    return first is None or first.call.tool is Tool.EDIT


def _cured(cause: Cause, incident: Incident, use: Use, *, may_add_flags: bool) -> Evidence | None:
    evidence = with_preparation(cause, incident, use, Proof.THREE_SESSIONS)
    if evidence.fix:
        return evidence if _PREPARES.search(evidence.cause.first) else None
    fix, failed = corrected_call(incident), incident.problem.command
    if fix is None or failed is None or fix.unsafe:
        return None
    has_a_runner = fix.command.texts[2:] == failed.texts and fix.command.texts[1] in ("run", "exec")
    has_a_flag = may_add_flags and only_adds_flags(incident, fix)
    if not has_a_runner and (not has_a_flag or gave_a_verdict(incident.call)):
        return None
    corrected = scrub_secrets(value_free(fix.command, incident, use))
    return Evidence(replace(cause, corrected=corrected), Proof.THREE_SESSIONS, fix.step)


def _is_the_only_change(incident: Incident, fix: Step, use: Use) -> bool:
    """After an edit, or two steps that change things, either may have been the cure."""
    between = incident.after[: incident.after.index(fix) + 1]
    shapes = {ran.shape for step in between if step.worked for ran in step.commands if acts(ran)}
    failed = incident.problem.command
    is_edited = any(step.call.tool is Tool.EDIT for step in between)
    is_edited |= incident.was_about_the_project(use)
    return failed is not None and not is_edited and len(shapes - {failed.shape}) <= 1
