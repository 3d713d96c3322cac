"""A skill's lines, changed as the agent changed its call.

Only the difference between the failed call and the working one is carried over, so the skill
keeps its placeholders and layout, and the values of one session stay out of it.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

from skillback.analysis.incidents import Incident
from skillback.analysis.kinds import WRONG_WORD, Kind
from skillback.analysis.matching import Match, has_placeholder
from skillback.analysis.shell import Command, Word, base_name, is_subcommand
from skillback.analysis.skill_text import SkillText
from skillback.analysis.workarounds import adds_a_subcommand, flag_alone, has_word
from skillback.common import diffs
from skillback.common.home import slashed
from skillback.model.facts import Line
from skillback.privacy.scrub import scrub_secrets

_PLAIN_VALUE = re.compile(r"[A-Za-z][a-z]{0,11}(?:[-_,.]?[A-Za-z][a-z]{0,11}){0,3}\d{0,2}")
_COMMON_VALUE = re.compile(
    r"(?i)\d{1,4}|head|json|jsonl|yaml|xml|csv|html|pdf|text|markdown|stdout|true|false|all|none|\."
    r"|junit|sarif|toml|tsv|table|auto|always|never|latest|@me|"
)
_FILE_NAME = re.compile(r"\w\.[a-z]{2,4}$")
_RELATIVE_PATH = re.compile(r"(?:\./)?\w[\w.-]*(?:/[\w.-]+){0,5}")


class Splice(NamedTuple):
    start: int
    end: int
    text: str


def splices(incident: Incident, match: Match, worked: Command) -> list[Splice]:
    """The changes that turn the documented command into the one that worked."""
    failed, documented = incident.problem.command, match.documented
    assert failed is not None
    objected = incident.problem.word
    old = [_comparable(word, objected == failed.head) for word in failed.words]
    new = [_comparable(word, objected == failed.head) for word in worked.words]
    changes: list[Splice] = []
    extras: list[Splice] = []
    for _, start, end, first, last in SequenceMatcher(None, old, new, False).get_opcodes():
        gone = [i for i in range(start, end) if old[i] not in new and i in match.pairs]
        added = [worked.words[i] for i in range(first, last) if new[i] not in old]
        # These are names in the program's interface, where other words are one session's values.
        names = {worked.program, *worked.leading_words}
        names.update(word.raw for word in added[:2] if objected in gone)
        text = " ".join(_shown(incident, match, names, word, None) for word in added)
        if len(gone) == len(added):
            changes += _word_for_word(incident, match, names, gone, added)
        elif gone:
            changes += _replace_words(match, gone, text)
        elif added and last <= worked.head:
            extras.append(Splice(documented.words[0].start, documented.words[0].start, text + " "))
        elif added and (
            added[0].flag
            or (start == end and incident.problem.kind not in WRONG_WORD)
            or adds_a_subcommand(failed, worked)
        ):
            earlier = [position for index, position in match.pairs.items() if index < start]
            place = documented.words[max(earlier, default=documented.head)].end
            extras.append(Splice(place, place, " " + text))
    # A value that we do not show cannot be the whole fix, nor stand for the skill's own pattern.
    lost = [match.text.text[start:end] for start, end, new in changes if new == "<value>"]
    if any(
        not has_placeholder(word) and (len(changes) == 1 or not _PLAIN_VALUE.fullmatch(word))
        for word in lost
    ):
        return []
    # What the agent added elsewhere is its own business, unless nothing else took the word's place.
    return changes if any(change.text for change in changes) else changes + extras


def applied(text: str, changes: Iterable[Splice], offset: int = 0) -> str:
    for start, end, new in sorted(set(changes), reverse=True):
        text = text[: start - offset] + new + text[end - offset :]
    return text


def changed_lines(text: SkillText, changes: list[Splice]) -> tuple[Line, ...]:
    """Each line that the changes touch, with what it becomes. An empty `new` removes the line."""
    after = applied(text.text, changes).split("\n")
    lines: list[Line] = []
    for tag, start, end, first, last in diffs.changes(text.lines, after):
        if tag == "insert":
            start, first = max(start - 1, 0), max(first - 1, 0)
        new = after[first:last]
        for index in range(start, max(end, start + 1)):
            taken = len(new) if index >= end - 1 else 1
            lines.append(Line(index, text.lines[index], scrub_secrets("\n".join(new[:taken]))))
            new = new[taken:]
    return tuple(lines)


def _comparable(word: Word, paths_matter: bool) -> str:
    """One script by two paths is the same word, unless the path is what was wrong."""
    is_script = re.search(r"/[\w.-]+\.(?:py|sh|js|mjs|ts|rb)$", word.text)
    return base_name(word.text) if is_script and not paths_matter else word.text


def _word_for_word(
    incident: Incident, match: Match, names: set[str], gone: list[int], added: list[Word]
) -> Iterable[Splice]:
    failed = incident.problem.command
    assert failed is not None
    for index, word in zip(gone, added, strict=True):
        documented = match.documented.words[match.pairs[index]]
        is_filled = has_placeholder(documented.text) and not documented.flag and not word.flag
        is_filled |= bool(
            _FILE_NAME.search(documented.text) and index > failed.head and not word.flag
        )
        if not is_filled or index == incident.problem.word:
            # The brackets of an optional flag stay.
            start = documented.start + (bool(documented.flag) and documented.raw.startswith("["))
            end = documented.end - (bool(documented.flag) and documented.raw.endswith("]"))
            yield Splice(start, end, _shown(incident, match, names, word, index))


def _replace_words(match: Match, gone: list[int], text: str) -> Iterable[Splice]:
    words = match.documented.words
    positions = sorted(match.pairs[index] for index in gone)
    if text:
        word = words[positions.pop(0)]
        yield Splice(word.start, word.end, text)
    kept = next((position for position in range(len(words)) if position not in positions), 0)
    if kept:
        yield Splice(words[0].start, words[kept].start, "")
    for position in positions:
        if position > kept:
            yield Splice(words[position - 1].end, words[position].end, "")


def _shown(
    incident: Incident, match: Match, names: set[str], word: Word, replaces: int | None
) -> str:
    """A word of the working call as the skill should give it."""
    failed = incident.problem.command
    assert failed is not None
    documented = match.word_for(replaces)
    if word.flag:
        _, equals, value = word.raw.partition("=")
        return flag_alone(word.flag, incident, match.text.text) + (
            f"={_value(incident, match, value, word.raw in names)}" if equals else ""
        )
    if documented and replaces is not None:
        old = failed.words[replaces]
        if replaces <= failed.head:
            return _path_as_documented(documented.raw, old.text, word.text)
        if replaces == incident.problem.word and is_subcommand(word.raw):
            return word.raw
        is_snippet = incident.problem.kind is Kind.SYNTAX and not has_placeholder(documented.text)
        if (
            is_snippet
            and SequenceMatcher(None, old.raw[:2000], word.raw[:2000]).quick_ratio() > 0.8
        ):
            return _indented_as(documented.raw, word.raw)
    return _value(incident, match, word.raw, word.raw in names)


def _value(incident: Incident, match: Match, raw: str, is_a_name: bool) -> str:
    """A value is shown if it is the skill's, or a name in the program's interface."""
    failed = incident.problem.command
    assert failed is not None
    for index, position in match.pairs.items():
        if raw in (failed.words[index].raw, failed.words[index].raw.partition("=")[2]):
            word = match.documented.words[position]
            return word.raw.partition("=")[2] if word.flag else word.raw
    name, equals, _ = raw.partition("=")
    if equals and re.fullmatch(r"[A-Z_][A-Z0-9_]*", name):
        return f"{name}=<value>"
    text = raw.strip("'\"")
    if has_word(match.text.text, text) or text == failed.program or _COMMON_VALUE.fullmatch(text):
        return raw
    outputs = (step.call.output for step in incident.after if "-help" in step.call.target)
    is_a_name |= any(has_word(output, text) for output in (incident.call.output, *outputs))
    # A word that the person typed is theirs, unless it is too short to say anything.
    is_theirs = len(text) > 7 and text in incident.prompt
    return raw if is_a_name and _PLAIN_VALUE.fullmatch(text) and not is_theirs else "<value>"


def _path_as_documented(documented: str, failed: str, worked: str) -> str:
    """The new path with the start that the skill gave the old one."""
    told, old, new = documented.split("/"), slashed(failed).split("/"), slashed(worked).split("/")
    quote = documented[-1] if documented[-1] in "'\"" else ""
    told[-1] = told[-1].removesuffix(quote)
    shared = 0
    while shared < min(len(told), len(old)) and told[-1 - shared] == old[-1 - shared]:
        shared += 1
    start = old[: len(old) - shared]
    if (
        shared
        and new[: len(start)] == start
        and _RELATIVE_PATH.fullmatch("/".join(new[len(start) :]))
    ):
        return "/".join([*told[: len(told) - shared], *new[len(start) :]]) + quote
    if _RELATIVE_PATH.fullmatch(worked):
        return worked
    return "/".join([*told[:-1], new[-1]]) + quote


def _indented_as(documented: str, new: str) -> str:
    """A snippet of several lines, with the indent that it has in the skill's list item."""
    told, lines = documented.split("\n"), new.split("\n")
    if len(told) != len(lines):
        return new
    pairs = zip(told, lines, strict=True)
    return "\n".join(old[: len(old) - len(old.lstrip())] + line.lstrip() for old, line in pairs)
