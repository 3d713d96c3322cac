"""The skill uses a program, module, variable, tool or other skill without saying how to get it."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import (
    cause_at,
    documented_cause,
    with_preparation,
    with_rewrite,
)
from skillback.analysis.incidents import Evidence, Incident, Step, Use
from skillback.analysis.kinds import PRECONDITIONS, Kind
from skillback.analysis.matching import Match, matches
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.analysis.workarounds import corrected_call
from skillback.model.facts import Proof

_OPTIONAL = re.compile(r"(?i)\b(?:if|when|where) (?:\w+ ){0,3}(?:available|installed)")
_DECLARES = re.compile(
    r"(?i)install|requir|prerequisite|depend|\bneeds?\b|must (?:be|have)|make sure|ensure|export "
    r"|\bset\b|\bif\b.*\b(?:available|missing|not found|present|exists|configured|connected)"
    r"|fall ?back|otherwise|command -v|which "
)


def missing_requirement(incident: Incident, use: Use) -> Evidence | None:
    kind = incident.problem.kind
    if use.row.id not in incident.current:
        return None
    if kind in (Kind.MISSING_TOOL, Kind.MISSING_SKILL, Kind.MISSING_AGENT):
        return _named_in_the_text(incident, use)
    command, found = incident.problem.command, incident.matches(use)
    if command is None or command.guarded or not found or "--version" in command.texts:
        return None
    if kind in PRECONDITIONS:
        cause = replace(documented_cause(incident, use, found[0]), in_text=False)
        is_foreseen = found[0].text.foresees_failure(found[0].documented.words[0].start)
        return with_preparation(
            cause, incident, use, Proof.REVIEW if is_foreseen else Proof.TWO_SESSIONS
        )
    if not _is_needed_by(incident, found[0]):
        return None
    cause = documented_cause(incident, use, found[0])
    if kind is Kind.NOT_EXECUTABLE:
        return with_preparation(replace(cause, subject=""), incident, use, Proof.TWO_SESSIONS)
    if kind is Kind.MISSING_PROGRAM or cause.shape == cause.subject:
        cause = replace(cause, shape="")
    if is_declared(use, cause.subject) or _has_an_alternative(incident, use, found[0]):
        return with_preparation(cause, incident, use, Proof.REVIEW)
    if not incident.repeat_that_worked() and (fix := corrected_call(incident)):
        return Evidence(with_rewrite(cause, incident, found[:1], fix), Proof.LIKELY, fix.step)
    return with_preparation(cause, incident, use, Proof.LIKELY)


def _has_an_alternative(incident: Incident, use: Use, match: Match) -> bool:
    """The same block offers the job for another system or language, and that one worked."""
    failed, text = match.documented, match.text
    fix, block = corrected_call(incident), text.code_at(failed.words[0].start)
    return any(
        other.text is text and text.code_at(other.documented.words[0].start) == block
        for _, ran in incident.working_commands()
        if ran.program != failed.program
        if (fix and ran == fix.command) or all("test" in " ".join(c.texts) for c in (ran, failed))
        for other in matches(use.texts, ran)
    )


def _is_needed_by(incident: Incident, match: Match) -> bool:
    """What is missing is named by the documented command itself, not by the project's code."""
    problem = incident.problem
    source = match.text.source(match.documented)
    if problem.kind in (Kind.MISSING_PROGRAM, Kind.NOT_EXECUTABLE):
        if problem.word is None:
            return False
        return match.word_for(problem.word) is not None
    if problem.kind is Kind.MISSING_MODULE:
        module = re.escape(problem.subject.partition(".")[0])
        return bool(re.search(rf"""(?:-m |import |from |require\(['"]){module}\b""", source))
    return problem.kind is Kind.MISSING_VARIABLE and match.is_complete


def _named_in_the_text(incident: Incident, use: Use) -> Evidence | None:
    name, kind = incident.problem.subject, incident.problem.kind
    if name == use.row.name:
        return None
    # `mcp__server__tool` may be written as the tool alone.
    short = name.rpartition("__")[2] if name.startswith("mcp__") else name
    for text in use.texts:
        for offset in (*text.mentions(name), *text.mentions(short)):
            line = text.line_at(offset).text
            is_distinct = re.search(r"[:_-]|[a-z][A-Z]", short)
            is_marked = re.search(rf"""[`"'/]{re.escape(short)}[`"' ]""", line + " ")
            says_what = re.search(r"(?i)skill|agent|tool|server|mcp", line)
            if (is_distinct and (is_marked or says_what or "__" in line)) or (
                is_marked and says_what
            ):
                cause = replace(cause_at(incident, use, text, offset), shape="", documented=short)
                server = name.split("__")[1] if name.count("__") > 1 else short
                is_known = kind is Kind.MISSING_TOOL and is_declared(use, server)
                is_optional = _OPTIONAL.search(line)
                # A call for another agent looks like a repeat, since the two have no target.
                came_back = kind is not Kind.MISSING_AGENT and incident.repeat_that_worked()
                if is_known or is_optional or came_back:
                    return Evidence(cause, Proof.REVIEW)
                new, step = _present_name(incident)
                if new and not text.mentions(new) and (places := text.mentions(name)):
                    changes = [Splice(at, at + len(name), new) for at in places]
                    lines = changed_lines(text, changes)
                    cause = replace(cause, lines=lines, documented=name, corrected=new)
                    return Evidence(cause, Proof.LIKELY, step)
                # The skill gave only the short name, and the agent guessed the rest wrongly.
                return Evidence(cause, Proof.REVIEW if new else Proof.LIKELY)
    return None


def _present_name(incident: Incident) -> tuple[str, Step | None]:
    """The same tool, skill or agent under another prefix, if a call then worked."""
    ending = re.split("__|:", incident.problem.subject)[-1]
    pattern = re.compile(rf"(?<![\w:-])[\w-]{{1,80}}(?:__|:){re.escape(ending)}(?![\w-])")
    for step in incident.after:
        is_same_tool = step.call.name == incident.call.name
        # The call for an agent does not keep its name, but the error lists those that exist.
        names = (step.call.target or incident.call.output) if is_same_tool else step.call.name
        for name in pattern.findall(names[:2000]) if step.worked else ():
            if name != incident.problem.subject:
                return name, step
    return "", None


def is_declared(use: Use, name: str) -> bool:
    """Whether the skill says that this is needed, in its header, a line or a section of its own."""
    if name.lower() in str(use.skill.fields.get("compatibility", "")).lower():
        return True
    word = re.compile(rf"(?i)(?<![\w-]){re.escape(name)}(?![\w-])")
    for text in use.texts:
        heading = ""
        for line in text.lines:
            heading = line if line.startswith("#") else heading
            if not word.search(line):
                continue
            is_set_up = re.search(r"(?i)prerequisite|requirement|dependenc", heading)
            prose = re.sub(r"`[^`]* [^`]*`", "", line)  # without whole commands
            installs_it = re.search(rf"(?i)(?:install|export|add) .*{re.escape(name)}", line)
            is_explained = word.search(prose) and _DECLARES.search(prose)
            is_optional = _OPTIONAL.search(prose)
            if is_set_up or installs_it or is_explained or is_optional:
                return True
    return False
