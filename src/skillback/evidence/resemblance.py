"""Whether a later command does a failed one's job in other words, or is only the next step."""

from __future__ import annotations

import re

from skillback.catalog.shell import Command
from skillback.common.diffs import likeness
from skillback.evidence.error_texts import SAYS_A_WORD_IS_OLD
from skillback.evidence.errors import Error, only_looks
from skillback.evidence.rewording import has_word
from skillback.model.episodes import Kind

_ONLY_ASKS = frozenset("--help -help -h help --version -V version --dry-run --list --usage".split())
_ONLY_READS = frozenset(
    "status list ls show info log current history whoami view get describe doctor config".split()
)
_SAME_TASKS = (
    {"build", "compile", "bundle"},
    {"dev", "start", "serve"},
    {"fmt", "format"},
    {"tsc", "types", "typecheck", "type-check", "check-types"},
)


def acts(command: Command) -> bool:
    """Whether it may change something, rather than look or ask."""
    looks = only_looks(command) or command.shape == "git diff"
    asks = not _ONLY_ASKS.isdisjoint(command.texts)
    return not looks and not asks and _ONLY_READS.isdisjoint(command.leading_words)


def is_recommended(output: str, command: Command) -> bool:
    words = re.escape(" ".join(command.texts[:2]))
    return bool(
        re.search(rf"(?i)\b(?:use|run|try)(?: \w+)?\W{{1,6}}{words}(?![\w-])", output[:2000])
    )


def resembles(error: Error, output: str, failed: Command, later: Command, is_told: bool) -> bool:
    """`is_told` says that a skill gives the later command too, as a step of its own."""
    old, new = failed.texts, later.texts
    added = [text for text in new if text not in old]
    if old == new or not _ONLY_ASKS.isdisjoint(added) or "--help" in old:
        return False
    if error.kind is Kind.ADDRESS and _flags(failed) != _flags(later):
        return False  # another request, such as a listing after a post
    if later.program != failed.program:
        return _is_other_program(error, output, failed, later)
    own, others = old[failed.head + 1 :], new[later.head + 1 :]
    if own and own == others[1:] and later.leading_words and not failed.leading_words:
        return True  # as from `ruff --fix` to `ruff check --fix`
    if error.word is not None and error.word > failed.head:
        if old[error.word] in new:
            return False
        is_first = error.word == failed.head + 1 and not failed.words[error.word].flag
        if old[error.word] in failed.leading_words or (is_first and error.kind is Kind.WORD):
            return _is_other_subcommand(
                output, failed, later, error.word - failed.head - 1, is_told
            )
    if error.kind is Kind.ARGUMENT and failed.leading_words and later.leading_words:
        was, now = (has_word(output, ran.leading_words[0]) for ran in (failed, later))
        if now and not was:
            return acts(later)  # the usage text lists the new subcommand, and not the old
    return later.shape == failed.shape and set(failed.leading_words) <= set(new)


def _flags(command: Command) -> set[str]:
    return {word.flag for word in command.words}


def _is_other_subcommand(
    output: str, failed: Command, later: Command, place: int, is_told: bool
) -> bool:
    old, new = ([word.text for word in command.arguments] for command in (failed, later))
    if new[:place] != old[:place] or len(new) <= place:
        return False
    gone, word = old[place], new[place]
    is_alike = likeness(gone, word) >= 0.6 or word in re.split(r"[-_:.]|(?=[A-Z])", gone)
    is_alike |= any({gone, word} <= names for names in _SAME_TASKS)
    advice = rf"(?is)(?:did you mean|similar|use|renamed to|now).{{0,80}}\b{re.escape(word)}\b"
    if is_alike or re.search(advice, output[:2000]):
        return True
    if is_told or (word in _ONLY_READS and gone not in _ONLY_READS):
        return False
    # With a large program such as git, the next call is usually just the next step.
    rest = old[place + 1 :]
    return failed.shape == failed.program or (bool(rest) and set(rest) <= set(new))


def _is_other_program(error: Error, output: str, failed: Command, later: Command) -> bool:
    if only_looks(later):
        return False
    if re.search(SAYS_A_WORD_IS_OLD, error.line) and is_recommended(output, later):
        return True
    if error.kind not in (Kind.DEPENDENCY, Kind.FILE, Kind.CONDITION):
        return False
    old, new = ([word.text for word in command.arguments] for command in (failed, later))
    spelling = likeness(failed.program, later.program)
    if failed.is_script:
        return later.is_script and spelling > 0.6
    return bool(old) and (new[-len(old) :] == old or (spelling > 0.7 and old[0] in new))
