"""An error that no line of the skill causes, but that one more line would prevent if it recurs."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import shape_of, with_preparation
from skillback.analysis.error_texts import LOOKS_AROUND, REJECTS_A_FORMAT
from skillback.analysis.errors import is_check
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import HARMLESS, Kind
from skillback.analysis.matching import has_placeholder
from skillback.analysis.skill_text import SkillText
from skillback.analysis.workarounds import (
    Workaround,
    corrected_call,
    has_word,
    only_adds_flags,
    value_free,
)
from skillback.model.facts import Cause, Proof
from skillback.privacy.scrub import scrub_secrets

# A bug in the project or in the agent's own one-off script, someone's guard.
_NOT_A_GAP = HARMLESS | {Kind.CRASH, Kind.SYNTAX, Kind.PLUGIN_HOOK}
# These subjects are names in a program's interface. Any other may be one of the user's values.
_NAMED = frozenset(
    {Kind.UNKNOWN_FLAG, Kind.UNKNOWN_COMMAND, Kind.MISSING_ARGUMENT, Kind.DEPRECATED}
    | {Kind.MISSING_PARAMETER, Kind.UNKNOWN_PARAMETER, Kind.BAD_PARAMETER, Kind.MISSING_TOOL}
    | {Kind.MISSING_PROGRAM, Kind.MISSING_TASK, Kind.WRONG_PACKAGE_MANAGER, Kind.NO_BRANCH}
)
_NAMED_IF_ASKED_FOR = (Kind.MISSING_MODULE, Kind.MISSING_VARIABLE)
# No skill means these to happen, whatever it says about failure.
_MALFORMED = frozenset(
    {Kind.UNKNOWN_FLAG, Kind.UNKNOWN_COMMAND, Kind.BAD_VALUE, Kind.MISSING_ARGUMENT, Kind.BAD_USAGE}
    | {Kind.MISSING_PARAMETER, Kind.UNKNOWN_PARAMETER, Kind.BAD_PARAMETER, Kind.UNQUOTED_GLOB}
)


def gap(incident: Incident, use: Use) -> Evidence | None:
    problem, command = incident.problem, incident.problem.command
    if problem.kind in _NOT_A_GAP or (command and command.guarded):
        return None
    if problem.subject and has_word(incident.prompt, problem.subject):
        return None  # the person asked for it
    place = _where_the_step_is_asked_for(incident, use)
    if (place is None and incident.late) or incident.was_about_the_project(use):
        return None
    is_named = problem.kind in _NAMED or (place and problem.kind in _NAMED_IF_ASKED_FOR)
    subject = problem.subject if is_named else ""
    shape = "" if problem.kind is Kind.MISSING_PROGRAM else shape_of(incident, use)
    cause = Cause(problem.kind, subject, shape)
    if place:
        cause = replace(cause, file=place[0].file, lines=(place[0].line_at(place[1]),))
    evidence = with_preparation(cause, incident, use, Proof.REVIEW)
    has_remedy = bool(evidence.cause.first or evidence.cause.unsafe)
    if problem.kind is Kind.MISSING_FILE:
        # Most are guessed paths. It is a gap if a step of the skill needs another step first.
        is_a_step = command and command.program not in LOOKS_AROUND and incident.matches(use)
        return evidence._replace(proof=Proof.THREE_SESSIONS) if is_a_step and has_remedy else None
    fix = corrected_call(incident) if evidence.fix is None else None
    if fix and place and _has_another_format(incident, fix):
        cause = replace(cause, kind=Kind.BAD_VALUE)
        return Evidence(cause, Proof.TWO_SESSIONS, fix.step)
    is_cured = has_remedy or (fix and only_adds_flags(incident, fix))
    if not is_cured and (problem.may_be_an_answer or _is_about_a_filled_value(incident, use)):
        return evidence
    if command and fix:
        before, after = (value_free(ran, incident, use) for ran in (command, fix.command))
        # Another value for the same call is no lesson, unless the first was the skill's own.
        has_remedy = before != after or problem.kind is Kind.BAD_VALUE
        says_more = not set(after.split()) <= {*before.split(), "<value>"} or "<value>" not in after
        corrected = scrub_secrets(after) if before != after and says_more and not fix.unsafe else ""
        cause = replace(cause, corrected=corrected, unsafe=fix.unsafe)
        evidence = Evidence(cause, Proof.REVIEW, fix.step)
    is_malformed = problem.kind in _MALFORMED
    if place and not is_malformed and place[0].foresees_failure(place[1]):
        return evidence
    is_understood = problem.kind is not Kind.OTHER
    # A tool call is corrected in its arguments, so it looks like a plain repeat.
    has_remedy |= command is None and evidence.fix is not None and is_understood
    if place and has_remedy and is_understood:
        return evidence._replace(proof=Proof.TWO_SESSIONS)
    # A test or a build that keeps failing, with no cure seen, is about the project.
    is_asked_for = place or (is_malformed and problem.subject)
    is_own_matter = is_asked_for and is_understood and not (command and is_check(command))
    if has_remedy or (is_own_matter and evidence.fix is None):
        return evidence._replace(proof=Proof.THREE_SESSIONS)
    return evidence


def _has_another_format(incident: Incident, fix: Workaround) -> bool:
    """An unexplained error objects to a format, and a flag's value alone had to change."""
    problem, failed = incident.problem, incident.problem.command
    if (
        failed is None
        or problem.kind is not Kind.OTHER
        or len(failed.words) != len(fix.command.words)
    ):
        return False
    changed = [at for at, text in enumerate(failed.texts) if text != fix.command.texts[at]]
    return (
        len(changed) == 1
        and failed.words[changed[0] - 1].flag != ""
        and not re.search(r"\.[a-z]+$", failed.texts[changed[0]])
        and bool(re.search(REJECTS_A_FORMAT, problem.line))
    )


def _is_about_a_filled_value(incident: Incident, use: Use) -> bool:
    """An unexplained error names what the agent put in for a placeholder."""
    problem = incident.problem
    return problem.kind is Kind.OTHER and any(
        has_placeholder(match.documented.words[told].text)
        and problem.command
        and has_word(problem.line, problem.command.texts[filled])
        for match in incident.matches(use)[:1]
        for filled, told in match.pairs.items()
    )


def _where_the_step_is_asked_for(incident: Incident, use: Use) -> tuple[SkillText, int] | None:
    command = incident.problem.command
    if command is None:
        name = incident.call.name
        is_distinct = "__" in name or sum(map(str.isupper, name)) > 1
        short = name.rpartition("__")[2]
        return (use.first_mention(name) or use.first_mention(short)) if is_distinct else None
    for match in incident.matches(use)[:1]:
        return match.text, match.documented.words[0].start
    if command.is_script or " " in command.shape:
        return use.first_mention(command.shape)
    spans = (use.text.text[code.start : code.end].split()[:1] for code in use.text.code)
    is_named = [command.program] in spans and command.shape == command.program
    return (
        use.first_mention(command.program)
        if is_named and not command.program.startswith(("python", "node", "git"))
        else None
    )
