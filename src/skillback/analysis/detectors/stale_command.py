"""A documented command is rejected as written."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at, documented_cause, with_rewrite
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import WRONG_WORD, Kind
from skillback.analysis.matching import Match, has_placeholder, matches
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.analysis.workarounds import Workaround, corrected_call
from skillback.model.facts import Proof

_WRONG_AS_A_WHOLE = (Kind.MISSING_ARGUMENT, Kind.BAD_USAGE, Kind.SYNTAX, Kind.WRONG_PACKAGE_MANAGER)


def stale_command(incident: Incident, use: Use) -> Evidence | None:
    kind = incident.problem.kind
    if kind not in (*WRONG_WORD, *_WRONG_AS_A_WHOLE) or not (found := incident.matches(use)):
        return None
    # If the same words work later, the program or the folder changed and the line is right.
    if kind is not Kind.DEPRECATED and incident.repeat_that_worked():
        return None
    fix = corrected_call(incident)
    if kind in WRONG_WORD:
        guilty = [match for match in found if _spells_out_the_word(incident, match)]
        if not guilty:
            return _flag_in_a_list(incident, use, found[0], fix)
    else:
        guilty = _followed_exactly(incident, found)
    if not guilty:
        return None
    cause = documented_cause(incident, use, guilty[0])
    if _is_one_of_several(kind, guilty[0], fix):
        return Evidence(cause, Proof.REVIEW)
    # Another package manager is right for this project, and wrong for the skill's other users.
    if kind is not Kind.WRONG_PACKAGE_MANAGER:
        cause = with_rewrite(cause, incident, guilty, fix)
    proof = _proof(kind, fix is not None)
    # A bare name in a sentence may leave the operands to the words around it.
    if kind in _WRONG_AS_A_WHOLE and not guilty[0].documented.arguments and not cause.subject:
        code = guilty[0].text.code_at(guilty[0].documented.words[0].start)
        proof = proof if code and code.kind == "shell" else max(proof, Proof.TWO_SESSIONS)
    return Evidence(cause, proof, fix.step if fix else None)


def _is_one_of_several(kind: Kind, match: Match, fix: Workaround | None) -> bool:
    """The skill allows for this form failing: it hedges, or gives the working one beside it."""
    text, place = match.text, match.documented.words[0].start
    if kind is Kind.MISSING_TASK and text.foresees_failure(place):
        return True
    return fix is not None and any(
        other.is_complete
        and len(other.pairs) == len(fix.command.words) - fix.command.head
        and not set(other.documented.texts) <= set(match.documented.texts)
        and text.line_at(other.documented.words[0].start) == text.line_at(place)
        for other in matches([text], fix.command)
    )


def _proof(kind: Kind, has_fix: bool) -> Proof:
    if kind is Kind.DEPRECATED:
        return Proof.TWO_SESSIONS
    if kind in (Kind.MISSING_TASK, Kind.BAD_USAGE):
        return Proof.LIKELY if has_fix else Proof.THREE_SESSIONS
    if kind is Kind.MISSING_ARGUMENT and not has_fix:
        return Proof.TWO_SESSIONS
    return Proof.LIKELY if kind is Kind.WRONG_PACKAGE_MANAGER else Proof.CONFIRMED


def _spells_out_the_word(incident: Incident, match: Match) -> bool:
    """The word is the skill's own, not a value that the agent filled in."""
    word, subject = match.word_for(incident.problem.word), incident.problem.subject
    return word is not None and (word.flag == subject or subject in re.split("[=,]", word.text))


def _followed_exactly(incident: Incident, found: list[Match]) -> list[Match]:
    command, problem = incident.problem.command, incident.problem
    assert command is not None
    complete = [match for match in found if match.is_complete]
    if problem.kind is Kind.WRONG_PACKAGE_MANAGER:
        is_allowed_for = any(m.text.mentions(problem.subject) for m in found)
        return [] if is_allowed_for else complete[:1]
    if problem.kind is not Kind.SYNTAX:
        # A fuller form elsewhere makes the short one a mention, not an instruction.
        longest = max(len(match.documented.arguments) for match in found)
        is_explained = problem.subject and found[0].text.mentions(problem.subject)
        complete = [m for m in complete if len(m.documented.arguments) == longest]
        complete = [] if is_explained else complete
    as_written = [m for m in complete if len(m.pairs) >= len(command.words) - command.head]
    if problem.kind is Kind.SYNTAX:
        # What the agent filled in may be what broke the syntax.
        return [
            match
            for match in as_written
            if match.documented.arguments
            and not any(
                has_placeholder(w.text) and "'" not in w.raw for w in match.documented.words
            )
        ][:1]
    return as_written


def _flag_in_a_list(
    incident: Incident, use: Use, match: Match, fix: Workaround | None
) -> Evidence | None:
    """The skill gives the command in one place and offers the flag below it, as in a table."""
    flag, text, command = incident.problem.subject, match.text, incident.problem.command
    if not flag.startswith("--") or command is None:
        return None
    for offset in text.mentions(flag):
        code = text.code_at(offset)
        if code is None or code.kind != "span" or code.start != offset:
            continue
        above = [other for other in text.commands(command.program) if other.words[0].start < offset]
        nearest = max(above, key=lambda other: other.words[0].start, default=None)
        if nearest is None or nearest.leading_words != match.documented.leading_words:
            continue
        if re.search(
            r"^#+ (?!.*(?:option|flag|argument))",
            text.text[nearest.words[-1].end : offset],
            re.I | re.M,
        ):
            continue
        cause = replace(cause_at(incident, use, text, offset), documented=flag)
        new = (
            [w.flag for w in fix.command.words if w.flag and w.text not in command.texts]
            if fix
            else []
        )
        if fix and len(new) == 1 and not fix.unsafe:
            lines = changed_lines(text, [Splice(offset, offset + len(flag), new[0])])
            cause = replace(cause, lines=lines, corrected=new[0])
        return Evidence(cause, Proof.LIKELY, fix.step if fix else None)
    return None
