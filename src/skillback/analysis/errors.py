"""What a failed call's error says: its kind, its subject, and which command it is about."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from skillback.analysis import error_texts as texts
from skillback.analysis.error_texts import Rule
from skillback.analysis.kinds import Kind
from skillback.analysis.shell import Command, base_name, commands, is_subcommand
from skillback.common.digest import digest
from skillback.common.text import printable
from skillback.model.events import Call, Outcome, Tool

_EDGE_CHARACTERS = 6000
_MAX_LINE = 400
_MAX_LINES_PER_CLUE = 8
_TOKEN = re.compile(r"[\w@:./+-]*\w")
_HIDES_EXIT_CODE = re.compile(r"[|;\n]")
_SEEN_WITHOUT_EXIT_CODE = (Kind.MISSING_PROGRAM, Kind.MISSING_MODULE, Kind.SYNTAX, Kind.CRASH)
_HIDDEN_ERRORS = [
    *(rule for rule in texts.SHELL_ERRORS if rule.kind in _SEEN_WITHOUT_EXIT_CODE),
    Rule(Kind.UNQUOTED_GLOB, "no matches found: ", r"^\S+ no matches found: (\S+)"),
    Rule(
        Kind.MISSING_ARGUMENT, "are required", r"^[\w. -]+: error: the following arg[^-]*(-\S+\w)?"
    ),
    Rule(Kind.MISSING_FILE, "can't open file", r"^\S+: can't open file '([^']+)'"),
    Rule(Kind.MISSING_FILE, "no such file", r"^\S*sh: (?:line \d+: )?(\S+): No such file"),
]

_NEVER_THE_CAUSE = ("export", "set", "source", ".", "jq", "tee", "mkdir")

_compiled = cache(re.compile)


class Problem(NamedTuple):
    kind: Kind
    subject: str = ""
    line: str = ""  # the line of output that says it; never stored
    command: Command | None = None
    word: int | None = None  # the command's word that the error objects to
    is_guess: bool = False  # any of several commands may have been the one that failed

    def error_id(self, call: Call) -> str:
        """The same for one error of one program, whichever skill is in use."""
        program = self.command.program if self.command else call.name
        if self.kind in (Kind.MISSING_PROGRAM, Kind.MISSING_MODULE, Kind.MISSING_VARIABLE):
            program = ""
        return digest(self.kind, self.detail, program)

    @property
    def may_be_an_answer(self) -> bool:
        """Nothing but the exit code says that it went wrong, and many programs answer with that."""
        return self.kind is Kind.OTHER and not _compiled(texts.SOUNDS_WRONG).search(self.line)

    @property
    def detail(self) -> str:
        """What tells this error from others of its kind, without what changes from run to run."""
        if self.kind is Kind.MISSING_FILE:
            return base_name(self.subject)
        if self.kind is not Kind.OTHER:
            return self.subject
        plain = re.sub(r"""'[^']*'|"[^"]*"|`[^`]*`|\S*[/\\\d_@]\S*""", " ", self.line)
        return " ".join(re.findall(r"[a-z]+", plain.lower())[:10])


class _Output:
    """The start and end of an output, which is where errors are."""

    def __init__(self, text: str) -> None:
        if len(text) > 2 * _EDGE_CHARACTERS:
            text = f"{text[:_EDGE_CHARACTERS]}\n{text[-_EDGE_CHARACTERS:]}"
        self.text = printable(text) if "\x1b" in text or "\r" in text else text
        self.lower = self.text.replace("İ", "I").lower()

    def lines_with(self, clue: str) -> Iterator[str]:
        position = 0
        for _ in range(_MAX_LINES_PER_CLUE):
            if (found := self.lower.find(clue, position)) < 0:
                return
            start = self.text.rfind("\n", 0, found) + 1
            end = self.text.find("\n", found)
            position = len(self.text) if end < 0 else end
            if position - start <= _MAX_LINE or found - start < _MAX_LINE // 2:
                yield self.text[start : min(position, start + _MAX_LINE)]

    def line_after(self, line: str) -> str:
        return self.text.partition(line + "\n")[2][:_MAX_LINE].partition("\n")[0].strip()

    def first(self, rules: Iterable[Rule]) -> Problem | None:
        for rule in rules:
            if rule.clue in self.lower:
                for line in self.lines_with(rule.clue):
                    if found := _compiled(rule.pattern).search(line):
                        subject = (found[1] or "") if found.re.groups else ""
                        return Problem(rule.kind, subject, line.strip())
        return None

    def main_line(self) -> str:
        lines = [line.strip()[:_MAX_LINE] for line in self.text.split("\n") if line.strip()]
        alarming = _compiled(texts.SOUNDS_WRONG + "|✗")
        return next(filter(alarming.search, lines), lines[-1] if lines else "")


def counts_as_failure(call: Call) -> bool:
    """Whether a call ended in an error. A search or a diff that exits 1 only gave its answer."""
    if call.outcome is not Outcome.FAILED:
        return False
    if call.tool is not Tool.SHELL or call.exit_code != 1:
        return True
    ran = commands(call.target)
    last = next((command for command in reversed(ran) if command.program != "echo"), None)
    if last is None or not (
        last.program in texts.SEARCHES or last.shape in ("git diff", "git grep")
    ):
        return True
    complaint = r"(?im)^(?>\S*?(?:sh|cd|error|fatal))\S*:"
    return len(ran) > 1 and bool(re.search(complaint, call.output))


def explain(call: Call) -> Problem:
    """Why a call failed."""
    output = _Output(call.output)
    if call.plugin_hook:
        return Problem(Kind.PLUGIN_HOOK, call.plugin_hook, output.text.partition("\n")[0])
    if call.tool is not Tool.SHELL:
        problem = output.first(texts.TOOL_ERRORS) or _schema_error(call, output)
        if problem and problem.kind is Kind.MISSING_FILE:
            return problem._replace(subject=call.target)
        harmless = call.tool in (Tool.EDIT, Tool.READ, Tool.SEARCH, Tool.SKILL)
        return problem or Problem(Kind.SLIP if harmless else Kind.OTHER, "", output.main_line())
    if problem := output.first(texts.TEST_RESULTS):
        return problem
    ran = commands(call.target)
    known = output.first(texts.SHELL_ERRORS)
    if known and known.kind is Kind.MISSING_FILE and "subprocess.py" in output.text:
        is_a_name = re.fullmatch(r"[\w-]+", known.subject)
        known = known._replace(kind=Kind.MISSING_PROGRAM) if is_a_name else known
    never_ran = known and known.kind in (Kind.MISSING_PROGRAM, Kind.SYNTAX, Kind.UNQUOTED_GLOB)
    if not never_ran and (problem := _wrong_word(output, ran, strict=False)):
        return problem
    problem = _with_culprit(known or Problem(Kind.OTHER, "", output.main_line()), ran, output.text)
    if problem.kind is Kind.NOT_LOGGED_IN and re.search(r"auth status|whoami", call.target):
        return problem._replace(kind=Kind.PROBE)
    may_be_a_report = problem.kind in (Kind.CRASH, Kind.MISSING_FILE) and problem.word is None
    if may_be_a_report and _lists_findings(output):
        return problem._replace(kind=Kind.CHECK)
    if problem.command is None or problem.kind not in (Kind.OTHER, Kind.BAD_USAGE):
        return problem
    asks_for_help = not {"--help", "-h", "help"}.isdisjoint(problem.command.texts)
    if problem.command.program in texts.LOOKS_AROUND or asks_for_help or not output.text.strip():
        return problem._replace(kind=Kind.PROBE)
    if problem.kind is Kind.OTHER and (any(map(is_check, ran)) or _lists_findings(output)):
        return problem._replace(kind=Kind.CHECK)
    return problem


def hidden_problem(call: Call) -> Problem | None:
    """An error in a call that seemed to work: a pipe hid its exit code, or it only warned."""
    if call.tool is not Tool.SHELL:
        return None
    hides = _HIDES_EXIT_CODE.search(call.target)
    if not hides and "deprecated" not in call.output[:_EDGE_CHARACTERS].lower():
        return None
    output = _Output(call.output)
    known = output.first(_HIDDEN_ERRORS) if hides else None
    if known is None and not any(map(output.lower.__contains__, texts.WORD_CLUES)):
        return None
    # A program that shows files or history may just be quoting an error.
    ran = [command for command in commands(call.target) if not _only_shows_text(command)]
    if not ran or "diff --git " in output.text or output.first(texts.TEST_RESULTS):
        return None
    if problem := _wrong_word(output, ran, strict=True):
        return problem if hides or problem.kind is Kind.DEPRECATED else None
    if known is None:
        return None
    problem = _with_culprit(known, commands(call.target), output.text)
    names_it = problem.command and problem.command.program in output.text
    return problem if names_it and problem.command in ran else None


def is_check(command: Command) -> bool:
    """Whether failing is the command's way to report."""
    return not texts.CHECK_WORDS.isdisjoint(name_words(command))


def only_verifies(command: Command) -> bool:
    """A check that runs none of the project's code, so any step that satisfies it is a repair."""
    return not texts.VERIFIER_WORDS.isdisjoint(name_words(command))


def name_words(command: Command) -> list[str]:
    """The words that say what a command is for."""
    # `test-harness.sh setup` is no test: a script of many jobs is judged by its subcommand.
    has_many_jobs = re.search("harness|helper|util|fixture|setup", command.program)
    names = command.leading_words if has_many_jobs else [command.program, *command.leading_words]
    flags = [w.flag for w in command.words if w.flag in ("--check", "--verify", "--validate")]
    return re.findall(r"[a-z][a-z0-9]*", " ".join([*names, *flags]).lower())


def _only_shows_text(command: Command) -> bool:
    return command.program in texts.LOOKS_AROUND or command.shape in ("gh run view", "git show")


def gave_a_verdict(call: Call) -> bool:
    """Whether a check got as far as its results, so its command line was accepted."""
    output = _Output(call.output)
    return bool(output.first(texts.TEST_RESULTS)) or _lists_findings(output)


def _lists_findings(output: _Output) -> bool:
    return bool(
        re.search(
            r"\b[1-9]\d* (?:problems?|issues?|violations?|findings?|errors|vulnerabilit)"
            r'|"(?:findings|violations|issues)": *\[|^\S+:\d+:\d+:? |\bconflict'
            r"|validation failed|failed validation"
            r"|^(?:\W{0,4}(?:error|warn|fail)\w*\W{1,4}[\w/.-]{1,200}\.\w+:.*(?:\n|$)){2}",
            output.lower,
            re.MULTILINE,
        )
    )


def _schema_error(call: Call, output: _Output) -> Problem | None:
    """A validation error of an MCP server, which names the parameter by its JSON path."""
    found = re.search(r'"path":\s*\[\s*"(\w+)"\s*\]', output.text)
    if not found:
        return None
    kind = Kind.BAD_PARAMETER if found[1] in (call.arguments or {}) else Kind.MISSING_PARAMETER
    return Problem(kind, found[1], output.main_line())


def _with_culprit(problem: Problem, ran: tuple[Command, ...], output: str) -> Problem:
    """Find the command that an error is about: by its subject, its program's name, or its place."""
    subject = problem.subject
    for command in ran if subject else ():
        for position, word in enumerate(command.words):
            is_path = problem.kind in (Kind.MISSING_FILE, Kind.NOT_EXECUTABLE)
            same_file = is_path and base_name(word.text) == base_name(subject)
            can_be = problem.kind is not Kind.MISSING_PROGRAM or position <= command.head
            if can_be and (word.text == subject or same_file):
                return problem._replace(command=command, word=position)
    speaker = re.match(r"[\w./\\-]*", problem.line)
    named = [c for c in ran if speaker and c.program == base_name(speaker[0])]
    working = [c for c in ran if c.program not in (*texts.LOOKS_AROUND, *_NEVER_THE_CAUSE)]
    scripts = [command for command in working if command.is_script]
    candidates = named or scripts or working or ran
    in_trace = [c for c in candidates if c.is_script and c.program in output]
    candidates = in_trace or candidates
    is_guess = len(candidates) > 1 or (not named and not in_trace and len(working) > 1)
    return problem._replace(command=candidates[0] if candidates else None, is_guess=is_guess)


def _wrong_word(output: _Output, ran: Iterable[Command], *, strict: bool) -> Problem | None:
    """A line that objects to a word of the command. `strict` takes only unmistakable wording."""
    clues = filter(output.lower.__contains__, texts.WORD_CLUES)
    lines = dict.fromkeys(line for clue in clues for line in output.lines_with(clue))
    tests = [(texts.NAMES_A_MISSING_TASK, Kind.MISSING_TASK), (texts.NAMES_A_WRONG_WORD, None)]
    tests += [(texts.SAYS_A_WORD_IS_WRONG, None), (texts.SAYS_A_WORD_IS_OLD, Kind.DEPRECATED)]
    for pattern, kind in tests:
        for line in lines:
            # Help text is indented, and so is most quoted text.
            if line.startswith(("    ", "\t", "  -", "+", "- ", "* ", "#")):
                continue
            if not (found := _compiled(pattern).search(line)):
                continue
            is_loose = pattern is texts.SAYS_A_WORD_IS_WRONG and not found["noun"]
            is_quotation = pattern is texts.NAMES_A_WRONG_WORD and not _compiled(
                texts.OPENS_AN_ERROR
            ).fullmatch(line[: found.start()])
            if strict and (is_loose or is_quotation or found.start() > 60):
                continue
            problem = _objected_word(line, found, ran, kind)
            # Some programs end the line there, and give the word on the next.
            if not problem and pattern is texts.NAMES_A_WRONG_WORD and len(line) < found.end() + 3:
                problem = _objected_word(f"{line} {output.line_after(line)}", found, ran, kind)
            if problem:
                if problem.kind is not Kind.DEPRECATED or strict:
                    return problem
                # The call failed. If the line is a mere warning, something else is the reason.
                if not re.search(r"(?i)warn|deprecated", line) or re.match(r"(?i).*error", line):
                    is_flag = problem.subject.startswith("-")
                    kind = Kind.UNKNOWN_FLAG if is_flag else Kind.UNKNOWN_COMMAND
                    return problem._replace(kind=kind)
    return None


def _objected_word(
    line: str, found: re.Match[str], ran: Iterable[Command], kind: Kind | None
) -> Problem | None:
    named = re.search(r"(?i)\b(?:flag|option|parameter)\b", line)
    noun = (found.groupdict().get("noun") or (named[0] if named else "")).lower()
    after = _TOKEN.findall(line, found.end())[:3]
    before = _TOKEN.findall(line, 0, found.end())[::-1]
    names_it_after = found.re.pattern in (texts.NAMES_A_WRONG_WORD, texts.NAMES_A_MISSING_TASK)
    # The command that the line names comes first, since several may have the same flag.
    ordered = sorted(ran, key=lambda command: command.program not in line)
    for token in [*after, *before] if names_it_after else [*before, *after]:
        for command in ordered:
            if kind is Kind.MISSING_TASK and token in command.texts[command.head + 1 :]:
                position = command.texts.index(token, command.head + 1)
                if _is_quoted(token, line) and not command.words[position - 1].flag:
                    return Problem(kind, token, line.strip(), command, position)
            is_quoted = _is_quoted(token, line) or _is_quoted(f"{command.program} {token}", line)
            if role := _role_of(token, noun, command, is_quoted=is_quoted):
                position, found_kind, subject = role
                if kind is Kind.DEPRECATED and found_kind is Kind.BAD_VALUE:
                    continue
                both = " ".join(command.texts[position : position + 2])
                if both != token and both in line and command.shape.endswith(both):
                    position, subject = position + 1, both.partition(" ")[2]  # `compose ls`
                return Problem(kind or found_kind, subject, line.strip(), command, position)
    return None


def _is_quoted(token: str, line: str) -> bool:
    return bool(re.search(rf"""(?:["'`‘“]|: |-- ){re.escape(token)}(?![\w-])""", line))


def _role_of(
    token: str, noun: str, command: Command, *, is_quoted: bool
) -> tuple[int, Kind, str] | None:
    """Which word of the command a token of the error is, and so what kind of error it is."""
    about_flag = noun in ("flag", "option", "switch", "arg", "argument", "parameter", "")
    about_value = noun in ("value", "choice", "field", "format", "mode", "argument", "")
    about_command = noun not in ("flag", "option", "switch", "value", "field", "format", "mode")
    words = command.words
    for position in range(command.head + 1, len(words)):
        word = words[position]
        value = word.text.partition("=")[2] if word.flag else word.text
        follows_flag = bool(word.flag or words[position - 1].flag)
        # Some programs drop the dashes, and one letter may be part of `-abc`.
        bare = is_quoted and noun and word.flag.lstrip("-") == token.lstrip("-")
        letter = len(token) == 1 and noun and re.fullmatch(rf"-\w*{token}\w*", word.flag)
        if word.flag and (word.flag == token or bare or letter):
            if about_flag or noun.endswith("command"):
                return position, Kind.UNKNOWN_FLAG, word.flag
            given = position if value else min(position + 1, len(words) - 1)
            return given, Kind.BAD_VALUE, value or words[given].text
        if word.text == token and token in command.leading_words and about_command:
            if noun or is_quoted:
                return position, Kind.UNKNOWN_COMMAND, token
        elif token in value.split(",") and follows_flag and about_value and (noun or is_quoted):
            return position, Kind.BAD_VALUE, token
        elif word.text == token and noun.endswith("command") and is_subcommand(token):
            return position, Kind.UNKNOWN_COMMAND, token
    return None
