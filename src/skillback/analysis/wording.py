"""A cause in words: what is wrong, what shows it, and what to do.

Every sentence is a template of ours, filled only from the `Cause` and the counts. So a caller
that has vetted a cause's fields has vetted the text.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from skillback.analysis.kinds import FROM_CONVERSATION, Kind
from skillback.common.text import count, markdown_code, shorten
from skillback.model.facts import Cause
from skillback.model.findings import Tally

STALE = ("stale-guidance", "wrong-or-stale-guidance")
BROKEN = ("advertised-feature-failed", "missing-or-failing-asset")
WRONG = ("advertised-feature-failed", "wrong-or-stale-guidance")
UNSTATED = ("advertised-feature-failed", "missing-detail")


class Words(NamedTuple):
    pattern: tuple[str, str]
    summary: str
    fix: str  # when no working call is known
    line: str = ""  # the line to add, where one line would prevent it


# {call} is the call's shape, {subject} what the error is about, {both} the two as one command.
_WORDS: dict[str, Words] = {
    Kind.UNKNOWN_FLAG: Words(
        STALE,
        "{call} has no {subject} flag",
        "Replace or remove {subject}; the help of {call} lists its flags.",
        "{call} has no {subject} flag.",
    ),
    Kind.UNKNOWN_COMMAND: Words(
        STALE,
        "{both} is not a command",
        "Replace {subject} with a command that {call} has now.",
        "{both} is not a command.",
    ),
    Kind.BAD_VALUE: Words(
        STALE,
        "{call} does not accept {subject}",
        "Replace {subject} with a value that {call} takes.",
    ),
    Kind.MISSING_ARGUMENT: Words(
        STALE,
        "{call} lacks a required argument",
        "Give {call} with every argument that it requires.",
        "{call} needs all its required arguments.",
    ),
    Kind.BAD_USAGE: Words(
        STALE, "{call} rejects its arguments", "Give {call} in the form that its usage text shows."
    ),
    Kind.SYNTAX: Words(
        WRONG, "the {call} snippet has a syntax error", "Correct the snippet's syntax."
    ),
    Kind.UNQUOTED_GLOB: Words(
        WRONG,
        "zsh rejects the unquoted {subject}",
        "Put {subject} in quotes.",
        "Quote any argument of {call} that holds `*`, `?` or `[`.",
    ),
    Kind.DEPRECATED: Words(
        STALE,
        "{both} is deprecated",
        "Replace {subject} with what the warning recommends.",
        "Do not use {both}: it is deprecated.",
    ),
    Kind.UNKNOWN_NAME: Words(
        STALE,
        "its code sample uses {subject}, which the library does not have",
        "Replace {subject} in the sample, or say which version of the library it needs.",
    ),
    Kind.MISSING_TASK: Words(
        STALE,
        "the project has no {subject} task for {call}",
        "Name the task that the project has, or say how to find it.",
        "Check that the project defines {subject} before you run it.",
    ),
    Kind.WRONG_PACKAGE_MANAGER: Words(
        ("stale-guidance", "missing-case"),
        "{call} is refused in a project that uses {subject}",
        "Have the agent use the project's own package manager.",
        "If the project uses another package manager, such as {subject}, run this with that one.",
    ),
    Kind.MISSING_PARAMETER: Words(
        WRONG,
        "the {call} call lacks the required {subject}",
        "Add {subject} to the call.",
        "Always give {call} its {subject} parameter.",
    ),
    Kind.UNKNOWN_PARAMETER: Words(
        STALE,
        "{call} has no {subject} parameter",
        "Remove {subject} from the call, or give it its present name.",
        "{call} has no {subject} parameter.",
    ),
    Kind.BAD_PARAMETER: Words(
        WRONG,
        "{call} rejects the type of {subject}",
        "Show {subject} with a value of the type that {call} takes.",
        "Give {subject} the type that the schema of {call} names.",
    ),
    Kind.MISSING_PROGRAM: Words(
        BROKEN,
        "{needer} needs {subject}, which is not installed",
        "Say that {subject} is required, and how to install it.",
        "This needs {subject}. If it is missing, ask the user to install it.",
    ),
    Kind.MISSING_MODULE: Words(
        BROKEN,
        "{needer} needs the module {subject}, which is not installed",
        "Say that {subject} is required, and how to install it.",
        "This needs the module {subject}. Install it first if it is missing.",
    ),
    Kind.MISSING_VARIABLE: Words(
        UNSTATED,
        "{needer} needs {subject}, which is not set",
        "Say that {subject} must be set, and where its value comes from.",
        "This needs {subject} to be set. If it is not, ask the user for it.",
    ),
    Kind.MISSING_TOOL: Words(
        BROKEN,
        "the tool or server {subject} is not available",
        "Say which server provides {subject}, and what to do without it.",
        "This needs {subject}. If it is not available, tell the user what to connect.",
    ),
    Kind.MISSING_SKILL: Words(
        BROKEN,
        "the skill {subject} does not exist",
        "Give {subject} its present name, or remove it.",
    ),
    Kind.MISSING_AGENT: Words(
        BROKEN, "the agent {subject} does not exist", "Give {subject} its present name, or ship it."
    ),
    Kind.MISSING_FILE: Words(
        BROKEN, "{subject} does not exist", "Ship {subject} with the skill, or correct the path."
    ),
    Kind.RELATIVE_PATH: Words(
        UNSTATED,
        "{subject} is looked for in the project, not in the skill",
        "Say that {subject} is in the skill's own folder.",
        "{subject} is in this skill's folder: run it by its full path.",
    ),
    Kind.NOT_EXECUTABLE: Words(
        BROKEN,
        "{call} is not executable",
        "Ship {call} with its executable bit, or start it with its interpreter.",
    ),
    Kind.DEAD_LINK: Words(
        BROKEN, "{link} is gone (404)", "Point {link} at the page's new address."
    ),
    Kind.NO_REMOTE: Words(
        UNSTATED,
        "{call} needs a git remote",
        "Say that a git remote is required.",
        "This needs a git remote. If `git remote` lists none, tell the user.",
    ),
    Kind.NO_UPSTREAM: Words(
        UNSTATED,
        "{call} needs an upstream branch",
        "Say that a new branch must be pushed with `-u` first.",
        "On a new branch, first run `git push -u origin HEAD`.",
    ),
    Kind.NO_REPOSITORY: Words(
        UNSTATED,
        "{call} needs a git repository",
        "Say that this works only inside a git repository.",
        "This works only inside a git repository.",
    ),
    Kind.NO_BRANCH: Words(
        UNSTATED,
        "{call} assumes a branch named {subject}",
        "Have the agent look up the default branch.",
        "The default branch may not be {subject}: `git rev-parse --abbrev-ref origin/HEAD` tells.",
    ),
    Kind.NOT_LOGGED_IN: Words(
        UNSTATED,
        "{call} needs a login",
        "Say that the user must be logged in, and how to check.",
        "This needs a login. If it is refused, ask the user to log in.",
    ),
    Kind.IGNORED_PATH: Words(
        WRONG,
        "{call} stages a path that git ignores",
        "Make {call} leave out paths that git ignores (`git check-ignore` tells which).",
    ),
    Kind.CRASH: Words(BROKEN, "{call} crashes{with}", "Fix {call}; running it shows the trace."),
    Kind.PLUGIN_HOOK: Words(
        UNSTATED,
        "its plugin's hook {subject} rejects what the skill asks for",
        "State here what {subject} requires, and make any template meet it.",
        "The hook {subject} checks this step: read what it requires and meet that the first time.",
    ),
    Kind.FAILED_LOAD: Words(
        BROKEN,
        "the skill does not load, because its inline {subject} fails",
        "Correct the inline command {subject}; the host runs it before it loads the skill.",
    ),
    Kind.OTHER: Words(
        BROKEN,
        "{call} ends in an error",
        "Say what {call} needs beforehand, or what to do when it fails.",
    ),
    Kind.PUSHBACK: Words(
        STALE,
        "people correct the agent right after this skill",
        "Read the corrections, and write what they ask for into the skill.",
    ),
    Kind.INCOMPLETE: Words(
        ("scope-boundary-blind-spot", "missing-detail"),
        "people point out something that it left undone",
        "Cover the case that was missed, or say that the skill does not.",
    ),
    Kind.BY_HAND: Words(
        ("workaround-chain", "missing-case"),
        "people ask for the work to be done by hand instead",
        "Cover the case that was done by hand, or say when not to use the skill.",
    ),
    Kind.FALSE_TRIGGER: Words(
        ("false-trigger", "trigger-problem"),
        "it loads when people do not want it",
        "Add to its description when not to use it.",
    ),
    Kind.TRIGGER_MISS: Words(
        ("trigger-miss", "trigger-problem"),
        "it does not load until people name it",
        "Add the words that people use for this task to its description.",
    ),
    Kind.UNCLEAR_ROUTING: Words(
        ("unclear-routing", "unclear-routing"),
        "the agent cannot tell it from {subject}",
        "Say in its description when to use {subject} instead.",
    ),
    Kind.PROCEDURE: Words(
        ("workaround-chain", "missing-case"),
        "the same steps are repeated by hand: {steps}",
        "Write a skill that runs {steps}.",
    ),
}

_NEUTRAL_SUBJECT = {
    Kind.BAD_VALUE: "the agent's value",
    Kind.MISSING_FILE: "the missing file",
    Kind.MISSING_VARIABLE: "a variable",
    Kind.UNQUOTED_GLOB: "pattern",
}
_LIST_MARK = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+]|\d+[.)])\s+)?")


def pattern_of(cause: Cause) -> tuple[str, str]:
    """The pattern and the category."""
    pattern, category = _words(cause).pattern
    if not cause.in_text and cause.kind not in FROM_CONVERSATION and cause.kind != Kind.PROCEDURE:
        return pattern, "missing-detail"
    return pattern, category


def summary(cause: Cause) -> str:
    if cause.kind == Kind.MISSING_ARGUMENT and cause.subject:
        return _fill("{call} requires {subject}", cause)
    if cause.kind == Kind.UNKNOWN_COMMAND and not cause.shape:
        return _fill("{subject} is no longer a command", cause)
    if cause.kind == Kind.OTHER and cause.first:
        return f"{_fill('{call}', cause)} fails unless {_code(cause.first)} runs first"
    if cause.kind == Kind.OTHER and cause.corrected:
        return _fill("{call} fails in the form that the agent tries first", cause)
    if cause.kind == Kind.MISSING_FILE and not cause.subject:
        return _fill("{call} looks for a file that does not exist", cause)
    if (
        cause.kind == Kind.MISSING_FILE
        and cause.shape
        and cause.shape.split()[0] not in cause.subject
    ):
        return _fill("{call} needs {subject}, which does not exist", cause)
    return _fill(_words(cause).summary, cause)


def evidence(cause: Cause, tally: Tally) -> str:
    sessions = count(tally.sessions, "session")
    share = f"{tally.uses} of {count(tally.of_uses, 'use')}" if tally.uses else sessions
    share = "its only use" if tally.uses == tally.of_uses == 1 else share
    if cause.kind == Kind.PROCEDURE:
        return f"They ran in this order in {sessions}, with no skill loaded."
    if cause.kind in FROM_CONVERSATION or cause.kind == Kind.FAILED_LOAD:
        return f"This happened in {share}."
    opening = f"It failed in {share}" if cause.in_text else f"The agent ran into this in {share}"
    if cause.kind == Kind.DEPRECATED:
        opening = f"It warned in {share}"
    if not cause.in_text and tally.elsewhere:
        opening += f" (and in {count(tally.elsewhere, 'session')} without the skill)"
    times = " each time" if 1 < tally.uses == tally.remedied else ""
    if 1 < tally.uses != tally.remedied:
        times = f" in {tally.remedied}"
    if cause.unsafe:
        return f"{opening}. What then worked skips a check or widens permission, so it is no fix."
    if cause.kind == Kind.UNQUOTED_GLOB or not tally.remedied:
        return f"{opening}."
    if cause.first:
        return f"{opening}, and worked after {_code(cause.first)}{times}."
    if cause.corrected:
        return f"{opening}, and {_what_worked(cause)} then worked{times}."
    return f"{opening}, and a second try worked{times}."


def proposed_fix(cause: Cause) -> str:
    if cause.in_text and cause.corrected:
        if cause.kind == Kind.MISSING_PARAMETER:
            return _fill("Add {subject} to the call template.", cause)
        if "\n" in cause.documented:
            changes = [line for line in cause.lines if line.new is not None][:3]
            pairs = (f"{_code(line.text)} to {_code(line.new or 'nothing')}" for line in changes)
            return f"Change {'; '.join(pairs)}."
        return f"Change {_code(cause.documented)} to {_code(cause.corrected)}."
    is_gap = not cause.in_text and cause.kind != Kind.PLUGIN_HOOK
    if (line := added_line(cause)) and (cause.first or cause.corrected or is_gap):
        return f"Add this line: {line}"
    if cause.kind == Kind.BAD_VALUE and not cause.subject:
        return _fill("List the values that {call} takes, or show their format.", cause)
    if cause.kind == Kind.MISSING_FILE and not cause.subject:
        return _fill("Say which step creates the file, or have {call} do without it.", cause)
    if cause.kind == Kind.OTHER and cause.in_text:
        return _fill("Fix {call}, or say what it needs beforehand.", cause)
    return _fill(_words(cause).fix, cause)


def added_line(cause: Cause) -> str:
    """The line that would prevent the error, or nothing if no one line would."""
    if cause.in_text and cause.corrected:
        return ""
    if cause.first and cause.kind in (Kind.MISSING_PROGRAM, Kind.MISSING_MODULE) and cause.subject:
        return f"If {_code(cause.subject)} is missing, first run {_code(cause.first)}."
    if cause.first:
        step = _code(cause.shape) if cause.shape else "this step"
        return f"Before {step}, run {_code(cause.first)}."
    line = _fill(_words(cause).line, cause)
    if cause.corrected:
        return f"{line} Use {_code(cause.corrected)} instead.".strip()
    is_rewrite = cause.kind in (Kind.UNKNOWN_FLAG, Kind.UNKNOWN_COMMAND, Kind.MISSING_ARGUMENT)
    is_rewrite |= cause.kind in (Kind.UNKNOWN_PARAMETER, Kind.BAD_PARAMETER, Kind.DEPRECATED)
    return "" if cause.in_text and is_rewrite else line


def line_after(anchor: str, line: str, *, in_code: bool) -> str:
    """`anchor` with a new line under it, written to fit its list, block or table."""
    if in_code:
        sign = "//" if re.search(r"""require\(|^\s*import .* from ['"]""", anchor) else "#"
        return f"{anchor}\n{anchor[: len(anchor) - len(anchor.lstrip())]}{sign} {line}"
    if anchor.lstrip().startswith("|"):
        cell = line.replace("|", "\\|")
        return f"{anchor}\n| {cell} {'| ' * (anchor.count('|') - 2)}|"
    mark = _LIST_MARK.match(anchor)
    indent = re.sub(r"[^>\s]", " ", mark[0]) if mark else ""
    return f"{anchor}\n{indent}{line}"


def _words(cause: Cause) -> Words:
    return _WORDS.get(cause.kind, _WORDS[Kind.OTHER])


def _fill(template: str, cause: Cause) -> str:
    subject = _code(cause.subject) if cause.subject else ""
    return template.format_map(
        {
            "subject": subject or _NEUTRAL_SUBJECT.get(Kind(cause.kind), "something"),
            "call": _code(cause.shape) if cause.shape else "the command",
            "both": _code(f"{cause.shape} {cause.subject}"),
            "needer": _code(cause.shape) if cause.shape else "it",
            "link": subject or f"an address that {_code(cause.shape)} uses",
            "with": f" with {subject}" if subject else "",
            "steps": ", then ".join(map(_code, cause.shape.split("\n"))),
        }
    )


def _what_worked(cause: Cause) -> str:
    """The new words alone, where they are few."""
    if cause.kind == Kind.MISSING_PARAMETER:
        return f"the call with {_code(cause.subject)}"
    if "\n" in cause.corrected:
        return "the corrected form"
    old = cause.documented.split()
    added = " ".join(word for word in cause.corrected.split() if word not in old)
    return _code(added if old and added and added in cause.corrected else cause.corrected)


def _code(text: str) -> str:
    return markdown_code(shorten(text.strip(), 160))
