"""A script that ships with the skill breaks."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import (
    documented_cause,
    shape_of,
    with_preparation,
    with_rewrite,
)
from skillback.analysis.errors import is_check
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import PRECONDITIONS, REQUIREMENTS, Kind
from skillback.analysis.matching import Match, has_placeholder
from skillback.analysis.reads import changed_files, resolve
from skillback.analysis.shell import Command, base_name
from skillback.analysis.workarounds import corrected_call
from skillback.model.facts import Cause, Proof

# Exceptions that come from a mistake in the code, whatever the input.
_BUGS = frozenset(
    {"AttributeError", "ImportError", "IndentationError", "NameError", "ReferenceError"}
    | {"SyntaxError", "TypeError", "UnboundLocalError", "KeyError", "IndexError", ""}
    | {"UnicodeEncodeError", "NoMethodError"}
)
_INNER_ERRORS = (Kind.UNKNOWN_FLAG, Kind.SYNTAX, Kind.DEAD_LINK, Kind.IGNORED_PATH)
_MAY_BE_THE_INPUT = (Kind.CRASH, Kind.OTHER, Kind.MISSING_FILE)
_FRAME = re.compile(r'File "([^"]+)", line|^\s+at (?:[^(\n]*\()?(?:file://)?(\S+?):\d+:\d+', re.M)
_LIBRARY = re.compile(
    r"site-packages|dist-packages|node_modules|[/\\]lib[/\\]python|\\Lib\\|^node:|^<"
)


def broken_script(incident: Incident, use: Use) -> Evidence | None:
    problem, command = incident.problem, incident.problem.command
    if command is None or not is_bundled(command, incident, use):
        return None
    found = incident.matches(use)
    proof = _proof(incident, use, found[0] if found else None)
    if proof is None:
        return None
    if found:
        cause = documented_cause(incident, use, found[0])
    else:
        place = use.first_mention(command.program)
        lines = (place[0].line_at(place[1]),) if place else ()
        file = place[0].file if place else ""
        cause = Cause(problem.kind, problem.subject, shape_of(incident, use), True, file, lines)
    if problem.kind is Kind.MISSING_FILE:
        # Only a name in the skill's own folder is the skill's word and not the user's.
        cause = replace(cause, subject=use.inside(problem.subject, incident.step.cwd) or "")
    elif problem.kind in REQUIREMENTS:
        cause = replace(cause, shape=command.program)
    elif problem.kind is not Kind.CRASH and problem.kind not in (
        *PRECONDITIONS,
        Kind.NOT_EXECUTABLE,
    ):
        cause = replace(cause, kind=Kind.OTHER, subject="")
    elif problem.kind is Kind.NOT_EXECUTABLE:
        cause = replace(cause, subject="")
        if not incident.repeat_that_worked() and (fix := corrected_call(incident)):
            return Evidence(with_rewrite(cause, incident, found, fix), proof, fix.step)
    evidence = with_preparation(cause, incident, use, proof)
    if problem.kind in _MAY_BE_THE_INPUT and incident.was_about_the_project(use):
        return evidence._replace(proof=Proof.REVIEW)
    if evidence.fix and not _script_was_edited(incident, use):
        # The same script worked later, so it is sound and at most a step is missing.
        if not (evidence.cause.first or evidence.cause.unsafe):
            return evidence._replace(proof=max(proof, Proof.THREE_SESSIONS))
        if problem.kind not in (*REQUIREMENTS, Kind.NOT_EXECUTABLE):
            return evidence._replace(proof=max(proof, Proof.TWO_SESSIONS))
    return evidence


def is_bundled(command: Command, incident: Incident, use: Use) -> bool:
    if not command.is_script:
        return False
    path, cwd = command.words[command.head].text, incident.step.cwd
    for earlier in incident.step.commands[: incident.step.commands.index(command)]:
        if earlier.program == "cd" and earlier.arguments:
            cwd = resolve(earlier.arguments[0].text, cwd)
    return use.inside(path, cwd) is not None or bool(re.match(r"\$\{?\w*SKILL", path))


def _proof(incident: Incident, use: Use, match: Match | None) -> Proof | None:
    problem, command = incident.problem, incident.problem.command
    assert command is not None
    kind = problem.kind
    if kind in REQUIREMENTS:
        if problem.word is not None and kind is Kind.MISSING_PROGRAM:
            return None  # the interpreter is missing, not something that the script needs
        # A checker that runs the project's code meets the project's missing modules.
        if kind is Kind.MISSING_MODULE and not _broke_in_own_code(incident, use):
            return None
        # The skill may have said so, and the agent skipped the step.
        return Proof.REVIEW if use.first_mention(problem.subject) else Proof.CONFIRMED
    if kind is Kind.NOT_EXECUTABLE:
        return Proof.CONFIRMED if match and match.documented.head == 0 else None
    if kind is Kind.MISSING_FILE:
        if problem.word is not None:
            return None
        is_absolute = re.match(r"/|[A-Za-z]:", problem.subject)
        if is_absolute and use.inside(problem.subject, incident.step.cwd):
            return Proof.CONFIRMED
        return Proof.THREE_SESSIONS if match else None
    if kind is Kind.CRASH:
        if not _broke_in_own_code(incident, use) or _is_about_an_argument(incident, match):
            return None
        # With arguments of the agent's own making, bad input is as likely as a bug.
        by_input = problem.subject in ("KeyError", "IndexError") or match is None
        if problem.subject not in _BUGS or _worked_on_other_input(incident):
            return Proof.TWO_SESSIONS
        return Proof.LIKELY if by_input else Proof.CONFIRMED
    if match is None or problem.word is not None or is_check(command):
        return None
    if kind is Kind.DEAD_LINK and any(has_placeholder(w.text) for w in match.documented.arguments):
        return None  # the agent may have asked for something that is not there
    if kind in _INNER_ERRORS:
        return Proof.LIKELY
    # By custom, exit code 1 is a script's "no", and a higher one is trouble.
    says_no = problem.may_be_an_answer and incident.call.exit_code in (1, None)
    if says_no or match.text.foresees_failure(match.documented.words[0].start):
        return None
    if kind in PRECONDITIONS:
        return Proof.TWO_SESSIONS
    is_unexplained = kind is Kind.OTHER and not _is_about_an_argument(incident, match)
    return Proof.TWO_FAILURES if is_unexplained else None


def _broke_in_own_code(incident: Incident, use: Use) -> bool:
    """Whether a stack trace, if there is one, stays within the skill and its libraries."""
    command = incident.problem.command
    assert command is not None
    frames = [a or b for a, b in _FRAME.findall(incident.call.output[-6000:])]
    own = [frame for frame in frames if not _LIBRARY.search(frame)]
    if not own:
        return not is_check(command) or command.program in incident.call.output
    cwd = incident.step.cwd
    return all(base_name(frame) == command.program or use.inside(frame, cwd) for frame in own)


def _is_about_an_argument(incident: Incident, match: Match | None) -> bool:
    """The error names a value that the agent supplied, so it is about the input."""
    command = incident.problem.command
    assert command is not None
    for position in range(command.head + 1, len(command.words)):
        word, told = command.words[position], match.word_for(position) if match else None
        is_own = told is None or has_placeholder(told.text)
        name = base_name(word.text)
        if is_own and not word.flag and len(name) > 2 and name in incident.problem.line:
            return True
    return False


def _worked_on_other_input(incident: Incident) -> bool:
    failed = incident.problem.command
    assert failed is not None
    flags = [word.flag for word in failed.arguments]
    return any(
        (ran.program, ran.leading_words) == (failed.program, failed.leading_words)
        and [word.flag for word in ran.arguments] == flags
        and ran.texts[ran.head + 1 :] != failed.texts[failed.head + 1 :]
        for _, ran in incident.working_commands()
    )


def _script_was_edited(incident: Incident, use: Use) -> bool:
    paths = (path for step in incident.after for path in changed_files(step.call, step.cwd))
    return any(use.inside(path, "") for path in paths)
