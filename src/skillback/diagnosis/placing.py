"""Where a cause is in a skill's text, and whether an edit has dealt with it."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from skillback.analysis.kinds import ABOUT_TRIGGERS, FROM_CONVERSATION, Kind
from skillback.analysis.loads import description_lines
from skillback.analysis.skill_text import SkillText
from skillback.analysis.wording import added_line, line_after
from skillback.catalog.catalog import MAX_SKILL_BYTES
from skillback.common.files import is_inside, read_text
from skillback.model.facts import Cause, Line
from skillback.model.skills import Skill
from skillback.privacy.scrub import scrub_secrets

_NEAR_LINES = 3
_SCRIPT_DEPTH = 3
_COPY_SECONDS = 1  # files written this close together were copied or checked out, not edited


class OnDisk(NamedTuple):
    path: str
    text: str
    first_line: int


def on_disk(skill: Skill, cause: Cause) -> OnDisk | None:
    """The file that the cause is in, as it is now, scrubbed as the loaded text was."""
    if not cause.file:
        if skill.text is None:
            return None
        return OnDisk(skill.file, scrub_secrets(skill.body), skill.body_line)
    path = os.path.join(skill.folder, *cause.file.split("/"))
    try:
        if skill.folder and is_inside(path, skill.folder):
            return OnDisk(path, scrub_secrets(read_text(path, MAX_SKILL_BYTES)), 1)
    except OSError:
        pass
    return None


def find_line(line: Line, cause: Cause, text: str) -> Line | None:
    """The line in another version of the text: as it was, or reworded around the same command."""
    lines = text.split("\n")
    if lines[line.index : line.index + 1] == [line.text]:
        return line
    wanted = line.text.rstrip()
    if same := [index for index, each in enumerate(lines) if each.rstrip() == wanted]:
        index = min(same, key=lambda index: abs(index - line.index))
        return Line(index, lines[index], line.new)
    if cause.documented and cause.documented in line.text:
        skill_text = SkillText(text)
        for offset in skill_text.mentions(cause.documented):
            found = skill_text.line_at(offset)
            if not cause.corrected or cause.corrected not in found.text:
                new = found.text.replace(cause.documented, cause.corrected)
                return Line(found.index, found.text, new if line.new is not None else None)
    return None


def with_fix(cause: Cause, text: str) -> list[Line]:
    """The cause's lines with what they should say: rewritten, or with one more line after."""
    if any(line.new is not None for line in cause.lines) or not (added := added_line(cause)):
        return list(cause.lines)
    skill_text = SkillText(text)
    if not cause.lines:
        last = skill_text.lines[-1]
        return [Line(len(skill_text.lines) - 1, last, f"{last}\n\n{added}")] if text else []
    anchor = find_line(cause.lines[0], cause, text) or cause.lines[0]
    if anchor.text not in skill_text.lines[anchor.index : anchor.index + 1]:
        return [Line(anchor.index, anchor.text, line_after(anchor.text, added, in_code=False))]
    code = skill_text.code_at(sum(len(line) + 1 for line in skill_text.lines[: anchor.index]))
    in_code = code is not None and code.kind != "span"
    index = anchor.index
    # A comment cannot go in the middle of a continued command or of a quoted one.
    while (
        in_code
        and index + 1 < len(skill_text.lines)
        and _goes_on(skill_text.lines[anchor.index : index + 1])
    ):
        index += 1
    last = skill_text.lines[index]
    return [Line(index, last, line_after(last, added, in_code=in_code))]


def is_dealt_with(cause: Cause, failing: str | None, text: str) -> bool:
    """Whether `text` has changed, from the `failing` one, in a way that bears on the cause."""
    if text == failing:
        return False
    if cause.kind in ABOUT_TRIGGERS and cause.lines:
        return _words(description_lines(text)) != _words(cause.lines)
    line = find_line(cause.lines[0], cause, text) if cause.lines else None
    if cause.lines and line is None:
        return True
    if cause.in_text and not added_line(cause):
        return False
    if cause.file:  # of a reference file, we know only the one line
        has_the_line = bool(added := added_line(cause)) and added in text
        return has_the_line or _names_the_step(cause, text.split("\n"))
    if failing is None:
        return False
    if line is None or cause.kind in FROM_CONVERSATION:
        return text.split() != failing.split()
    flags = (word for word in cause.corrected.split() if word.startswith("--"))
    starts = (command.partition(" <")[0] for command in (cause.first, cause.corrected))
    remedies = [words.lower() for words in (cause.subject, *flags, *starts) if words]
    if any(text.lower().count(words) > failing.lower().count(words) for words in remedies):
        return True
    if _names_the_step(cause, set(text.split("\n")) - set(failing.split("\n"))):
        return True
    before = find_line(cause.lines[0], cause, failing) or cause.lines[0]
    return _around(text, line.index) != _around(failing, before.index)


def files_changed(skill: Skill, cause: Cause, since: float) -> bool:
    """Whether the script at fault was edited, or the missing file added, after the last failure."""
    if not cause.in_text or skill.text is None or not skill.folder:
        return False
    is_missing = cause.kind == Kind.MISSING_FILE and cause.subject
    name = os.path.basename(cause.subject) if is_missing else cause.shape.partition(" ")[0]
    try:
        after = max(since, os.path.getmtime(skill.file) + _COPY_SECONDS)
        for folder, inner, files in os.walk(skill.folder):
            if (
                folder[len(skill.folder) :].count(os.sep) >= _SCRIPT_DEPTH
                or "node_modules" in folder
            ):
                inner.clear()
            if name in files and os.path.getmtime(os.path.join(folder, name)) > after:
                return True
    except OSError:
        pass
    return False


def is_now_shipped(skill: Skill, cause: Cause) -> bool:
    """The file that the skill's folder was seen to lack is there."""
    path = os.path.join(skill.folder, re.sub(r"^\$\{?\w+\}?/", "", cause.subject))
    is_missed = cause.kind == Kind.MISSING_FILE and cause.in_text and not cause.corrected
    return bool(
        is_missed and skill.folder and is_inside(path, skill.folder) and os.path.isfile(path)
    )


def _names_the_step(cause: Cause, lines: Iterable[str]) -> bool:
    """A line has the words of the missing step, in any order."""
    step = _plain_words(cause.first) - _plain_words(cause.shape)
    return len(step) > 1 and any(step <= _plain_words(line) for line in lines)


def _words(lines: Iterable[Line]) -> list[str]:
    return [word for line in lines for word in line.text.split()]


def _plain_words(text: str) -> set[str]:
    return set(re.findall(r"[a-z]{3,}", text.lower())) - {"value"}


def _goes_on(lines: list[str]) -> bool:
    command = "\n".join(lines)
    is_open = command.count("'") % 2 or command.count('"') % 2
    return len(lines) < 30 and (command.rstrip().endswith(("\\", "|", "&&")) or bool(is_open))


def _around(text: str, index: int) -> list[str]:
    return " ".join(text.split("\n")[max(0, index - _NEAR_LINES) : index + _NEAR_LINES + 1]).split()
