"""The steps that several detectors share in building a `Cause`."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.matching import Match
from skillback.analysis.rewrite import applied, changed_lines, splices
from skillback.analysis.shell import base_name, is_subcommand
from skillback.analysis.skill_text import SkillText
from skillback.analysis.workarounds import (
    Workaround,
    adds_risk,
    new_variable,
    preparation,
    preparing_tool,
    value_free,
)
from skillback.common.text import shorten
from skillback.model.facts import Cause, Proof
from skillback.privacy.scrub import scrub_secrets

_MAX_COMMAND = 600
_NAMES_A_PROGRAM = re.compile(r"[\w-]+\.(?:py|sh|js)")


def shape_of(incident: Incident, use: Use) -> str:
    """The call's shape. A script's first word counts where the skill has it as a subcommand."""
    command, subject = incident.problem.command, incident.problem.subject
    if command is None:
        return incident.call.name
    if incident.problem.kind in (Kind.UNKNOWN_COMMAND, Kind.MISSING_TASK):
        before = command.texts[command.head : incident.problem.word]
        if len(before) > 1 and _NAMES_A_PROGRAM.fullmatch(name := base_name(before[-1])):
            return name  # as in `docker exec web python manage.py`
        shape = " ".join([command.program, *before[1:]])
        is_the_skills = any(f"{shape} {subject}" in text.text for text in use.texts)
        is_plain = all(map(is_subcommand, before[1:]))
        return shape if is_the_skills and is_plain else command.shape.partition(f" {subject}")[0]
    if command.shape == command.program:
        for word in command.leading_words[:1]:
            if any(f"{command.program} {word}" in text.text for text in use.texts):
                return f"{command.program} {word}"
    return command.shape


def cause_at(incident: Incident, use: Use, text: SkillText, offset: int) -> Cause:
    """The skill's own text, at this place, is at fault."""
    problem, lines = incident.problem, (text.line_at(offset),)
    return Cause(problem.kind, problem.subject, shape_of(incident, use), True, text.file, lines)


def documented_cause(incident: Incident, use: Use, match: Match) -> Cause:
    """This documented command is at fault, at the word that the error objects to."""
    word = match.word_for(incident.problem.word) or match.documented.words[match.documented.head]
    cause = cause_at(incident, use, match.text, word.start)
    return replace(cause, documented=shorten(match.text.source(match.documented), _MAX_COMMAND))


def with_rewrite(
    cause: Cause, incident: Incident, found: list[Match], fix: Workaround | None
) -> Cause:
    """The cause with its lines as they should be, in each place that gives the command."""
    if fix is None or fix.unsafe:
        return replace(cause, unsafe=fix is not None)
    best = found[0]
    changes = splices(incident, best, fix.command)
    if not changes:
        return cause
    start = best.documented.words[0].start
    corrected = applied(best.text.source(best.documented), changes, start)
    for other in found[1:]:
        if other.text is best.text:
            changes += splices(incident, other, fix.command)
    lines = changed_lines(best.text, changes)
    if not lines:
        return cause
    # The place of the finding is the line that the error quotes, else the one first blamed.
    ranked = sorted(
        lines,
        key=lambda line: (
            len(line.text.strip()) < 12 or line.text.strip() not in incident.call.output,
            abs(line.index - cause.lines[0].index),
        ),
    )
    corrected = shorten(scrub_secrets(corrected), _MAX_COMMAND)
    return replace(cause, lines=tuple(ranked), corrected=corrected)


def with_preparation(cause: Cause, incident: Incident, use: Use, proof: Proof) -> Evidence:
    """The evidence, with the step after which the same call worked, if there was one."""
    repeat = incident.repeat_that_worked()
    if repeat and (tool := preparing_tool(incident, repeat)):
        is_skipped = use.first_mention(tool) or use.first_mention(tool.rpartition("__")[2])
        return Evidence(cause if is_skipped else replace(cause, first=tool), proof, repeat)
    step = preparation(incident, repeat) if repeat else None
    if repeat and step is None and (export := new_variable(incident, repeat)):
        unsafe = adds_risk(incident, repeat)
        return Evidence(
            replace(cause, first="" if unsafe else export, unsafe=unsafe), proof, repeat
        )
    if step is None:
        return Evidence(cause, proof, repeat)
    if incident.is_documented(step.command):
        return Evidence(cause, Proof.REVIEW, repeat)  # the agent skipped a step that is there
    first = "" if step.unsafe else value_free(step.command, incident, use)
    return Evidence(replace(cause, first=scrub_secrets(first), unsafe=step.unsafe), proof, repeat)
