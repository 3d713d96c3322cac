"""A skill's fixes as a diff for `git apply` or `patch -p1`. We never edit a skill ourselves."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from difflib import unified_diff
from typing import NamedTuple

from skillback.common.errors import SkillbackError
from skillback.common.files import is_inside, read_bytes, wide_encoding
from skillback.common.home import slashed
from skillback.common.shell_words import skill_command
from skillback.features.report.details import SkillDetails
from skillback.model.facts import Line


class Patch(NamedTuple):
    folder: str  # where to apply it
    diff: bytes


def patch(details: SkillDetails, cwd: str, flags: str) -> Patch:
    """Paths are relative to `cwd` if the skill is in there, else to the skill's own folder.

    `flags` are repeated in the command that an error suggests.
    """
    edits: dict[str, dict[int, Line]] = defaultdict(dict)
    for finding in details.findings:
        for line in finding.basis.edits if finding.status == "open" else ():
            # A line that holds a secret is shown scrubbed, and must not be written back so.
            if "[REDACTED:" not in line.text + (line.new or ""):
                edits[finding.basis.path].setdefault(line.index, line)
    if not edits:
        raise SkillbackError(
            f"there is no patch for {details.skill.name}: {_why_none(details)}.",
            f"`{skill_command('show', details.skill.label, flags)}` says what is known.",
        )
    own = os.path.dirname(details.skill.skill.file)
    folder = os.path.realpath(cwd) if is_inside(own, cwd) else own
    diffs = (_diff(path, folder, lines) for path, lines in sorted(edits.items()))
    return Patch(folder, b"".join(diffs))


def _why_none(details: SkillDetails) -> str:
    if not any(finding.status == "open" for finding in details.findings):
        return "it has no open finding"
    if details.skill.skill.text is None:
        return "its file is not on this disk"
    return "no call showed what the line should say"


def _diff(path: str, folder: str, edits: dict[int, Line]) -> bytes:
    """The file's own bytes, line ends and BOM are kept, or the diff would not apply."""
    data = read_bytes(path)
    if wide_encoding(data[:4]):
        raise SkillbackError(
            f"{path} is in UTF-16 or UTF-32, which `patch` and `git apply` cannot change.",
            "Save it as UTF-8, or make the change that `show` gives by hand.",
        )
    if re.search(rb"\r(?!\n)", data):
        raise SkillbackError(
            f"{path} has lines that end in a lone CR, which `patch` and `git apply` do not see.",
            "Save it with LF or CRLF, or make the change that `show` gives by hand.",
        )
    text = data.decode("utf-8", "surrogateescape")
    encoding = "cp1252" if re.search("[\udc80-\udcff]", text) else "utf-8"
    old = re.findall(r"[^\n]*\n|[^\n]+", data.decode("latin-1"))
    new = list(old)
    for index, line in sorted(edits.items(), reverse=True):
        if index < len(old):
            newline = "\r\n" if old[min(index, len(old) - 2)].endswith("\r\n") else "\n"
            ending = old[index][len(old[index].rstrip("\r\n")) :]
            mark = "\xef\xbb\xbf" if old[index].startswith("\xef\xbb\xbf") else ""
            words = (line.new or "").encode(encoding, "replace").decode("latin-1")
            replaced = mark + words.replace("\n", newline) + ending if words else ""
            new[index : index + 1] = re.findall(r"[^\n]*\n|[^\n]+", replaced)
    name = os.fsencode(slashed(os.path.relpath(path, folder))).decode("latin-1")
    lines = unified_diff(old, new, _header(f"a/{name}"), _header(f"b/{name}"))
    unfinished = "\n\\ No newline at end of file\n"
    return "".join(line if line.endswith("\n") else line + unfinished for line in lines).encode(
        "latin-1"
    )


def _header(name: str) -> str:
    """Quoted as git does, or a newline in a folder's name could start a patch of another file."""
    escaped = re.sub(r'[\x00-\x1f\x7f"\\]', lambda sign: f"\\{ord(sign[0]):03o}", name)
    return (name if escaped == name else f'"{escaped}"') + "\t" * (" " in name)
