"""Which of a distributed skill's text is still its author's own.

Only files on disk count. A text from a transcript may hold arguments or a command's output.
"""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator

from skillback.catalog.catalog import MAX_SKILL_BYTES
from skillback.common.files import read_bytes, read_text
from skillback.common.home import Home, slashed
from skillback.diagnosis.strict import SKILL_FILE
from skillback.model.skills import Skill
from skillback.privacy.strict_words import Published

# Settings, data and logs in a skill's folder may be the user's, so only their names count.
_AUTHORED = re.compile(r".*\.(?:md|py|sh|bash|zsh|js|mjs|cjs|ts|mts|rb|pl|php|ps1)|[^.]*")
_GENERATED = ("node_modules", "__pycache__", "venv", "site-packages")
_MANIFESTS = (".claude-plugin/plugin.json", ".codex-plugin/plugin.json", "plugin.json")
_MAX_FILES = 400
_MAX_SCRIPT_BYTES = 2**19
_INSTALL_SECONDS = 60  # an installer writes all its files within this
_LEVELS_UP = 6


def published_text(skill: Skill, home: Home, installed_at: float | None = None) -> Published:
    """The files that are as they were installed. Call it only for a distributed skill."""
    if skill.text is None:
        return Published()
    paths = {SKILL_FILE: skill.file, **dict(_files(skill))}
    changed = {name: _changed_at(path) for name, path in paths.items()}
    deadline = _install_time(skill, installed_at, min(changed.values())) + _INSTALL_SECONDS
    checked_out = _git_index(skill)
    texts, edited = {}, []
    for name, path in paths.items():
        try:
            if changed[name] > deadline and not _is_in(checked_out, path):
                edited.append(name)
            elif name == SKILL_FILE:
                # An installer adds its own fields to the front matter, a local path among them.
                texts[name] = f"{skill.description}\n{skill.body}"
            else:
                is_authored = _AUTHORED.fullmatch(os.path.basename(name))
                text = read_text(path, _MAX_SCRIPT_BYTES) if is_authored else ""
                texts[name] = "" if "\0" in text else text
        except OSError:
            continue
    return Published({name: _without_home(text, home) for name, text in texts.items()}, edited)


def _files(skill: Skill) -> Iterator[tuple[str, str]]:
    seen = 0
    for folder, inner, names in os.walk(skill.folder) if skill.folder else ():
        inner[:] = sorted(name for name in inner if name[0] != "." and name not in _GENERATED)
        for name in sorted(names):
            path = os.path.join(folder, name)
            if name[0] != "." and path != skill.file and not os.path.islink(path):
                yield slashed(os.path.relpath(path, skill.folder)), path
                if (seen := seen + 1) == _MAX_FILES:
                    return


def _changed_at(path: str) -> float:
    try:
        return os.path.getmtime(path)
    except OSError:
        return float("inf")


def _install_time(skill: Skill, recorded: float | None, oldest_file: float) -> float:
    """The earliest sign of the install. A sign that is too early only costs detail."""
    signs = [oldest_file, *([recorded] if recorded else [])]
    for folder in _folders_up(skill) if skill.plugin else ():
        signs += [_changed_at(os.path.join(folder, manifest)) for manifest in _MANIFESTS]
    return min(signs)


def _git_index(skill: Skill) -> bytes:
    """A pull dates files anew, so in a plugin's own checkout git's index says which are intact."""
    for folder in _folders_up(skill) if skill.plugin else ():
        if os.path.isdir(os.path.join(folder, ".claude-plugin")):
            try:
                return read_bytes(os.path.join(folder, ".git", "index"), 8 * MAX_SKILL_BYTES)
            except OSError:
                continue
    return b""


def _is_in(git_index: bytes, path: str) -> bool:
    if not git_index:
        return False
    data = read_bytes(path, MAX_SKILL_BYTES)
    blob = hashlib.sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
    return blob.digest() in git_index


def _folders_up(skill: Skill) -> Iterator[str]:
    folder = os.path.dirname(skill.file)
    for _ in range(_LEVELS_UP):
        yield folder
        folder = os.path.dirname(folder)


def _without_home(text: str, home: Home) -> str:
    """Some installers write this machine's paths into a skill. Such a line is not the author's."""
    here = "|".join(re.escape(path) for path in (home.path, slashed(home.path)))
    local = re.compile(rf"(?:{here})(?![\w-])|[/\\](?:Users|home)[/\\]\w")
    return "\n".join("" if local.search(line) else line for line in text.split("\n"))
