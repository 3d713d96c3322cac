"""This user's own login, machine and git names."""

import os
import sys

from skillback.common.files import read_text
from skillback.common.folders import project_root, user_home
from skillback.privacy.rules.rule import Span, words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

# Names that say nothing about a person, or that ordinary text is full of.
_COMMON = words(
    "root user users admin administrator dev devel developer test tester guest default home work "
    "main master local localhost host server client desktop laptop computer workstation app apps "
    "web www api data build builder runner worker agent bot deploy ubuntu debian fedora arch linux "
    "mac macbook windows docker container node python java ruby rust git github gitlab actions "
    "code vscode codespace codespaces jenkins vagrant nobody owner sandbox demo temp tmp service "
    "system postgres ops prod staging name your the and for claude codex gemini copilot cursor "
    "will mark bill max may june april grant page long young white black brown green gray grey "
    "king bell hall hill wood field rich frank chase drew pat ray rob sky art dot chip van von der "
    "del day best love price read reed key lane case stone strong small little new post cook hunter"
)
_found: dict[tuple[str, ...], list[tuple[str, str]]] = {}
_VARIABLES = ("USER", "LOGNAME", "USERNAME", "SUDO_USER", "HOSTNAME", "COMPUTERNAME")
_GIT_VARIABLES = ("GIT_AUTHOR_NAME", "GIT_COMMITTER_NAME", "GIT_AUTHOR_EMAIL", "EMAIL")


def find(text: str, lowered: str) -> "Iterator[Span]":
    for name, category in _own_names():
        yield from whole_words(name, lowered, category)


def whole_words(term: str, lowered: str, category: str) -> "Iterator[Span]":
    """Each place where `term` stands with no letter joined to it. `_` and digits part words."""
    start = lowered.find(term)
    while start >= 0:
        end = start + len(term)
        before = lowered[max(0, start - 2) : start]
        joined_before = _joins(before[-1:], term[0]) and before not in ("\\n", "\\t")
        if not joined_before and not _joins(lowered[end : end + 1], term[-1]):
            yield start, end, category
        start = lowered.find(term, start + 1)


def _joins(neighbour: str, edge: str) -> bool:
    # Scripts from Thai onwards put no spaces between words.
    pair = neighbour + edge
    return len(pair) == 2 and (pair.isalpha() or pair.isdigit()) and max(pair) < "\u0e00"


def _own_names() -> list[tuple[str, str]]:
    try:
        folder = os.getcwd()
    except OSError:
        folder = user_home()
    key = (user_home(), folder, *(os.environ.get(name, "") for name in _VARIABLES + _GIT_VARIABLES))
    if key not in _found:
        _found[key] = [
            (name, category)
            for found, category in _read_names(folder)
            if len(name := found.strip().replace("İ", "I").lower()) >= (3 if name.isascii() else 2)
            and name not in _COMMON
            and not name.isdigit()
        ]
    return _found[key]


def _read_names(folder: str) -> "Iterator[tuple[str, str]]":
    for variable in ("USER", "LOGNAME", "USERNAME", "SUDO_USER"):
        yield os.environ.get(variable, ""), "user-name"
    yield os.path.basename(user_home()), "user-name"
    hosts = [os.environ.get("HOSTNAME", ""), os.environ.get("COMPUTERNAME", "")]
    if sys.platform != "win32":
        hosts.append(os.uname().nodename)
    for host in hosts:
        yield host, "host"
        yield host.partition(".")[0], "host"
    for name in [*(os.environ.get(name, "") for name in _GIT_VARIABLES), *_git_names(folder)]:
        yield name, "email" if "@" in name else "user-name"
        if "@" not in name:
            yield from ((part.strip(",."), "user-name") for part in name.split())


def _git_names(folder: str) -> "Iterator[str]":
    """Names and emails in git's config files and those that they include."""
    settings = os.environ.get("XDG_CONFIG_HOME") or os.path.join(user_home(), ".config")
    paths = [
        os.environ.get("GIT_CONFIG_GLOBAL") or os.path.join(user_home(), ".gitconfig"),
        os.path.join(settings, "git", "config"),
        os.path.join(project_root(folder), ".git", "config"),
    ]
    for path in paths:
        for section, key, value in _git_settings(path):
            if section in ("user", "author", "github") and key in ("name", "email", "user"):
                yield value
            elif section in ("include", "includeif") and key == "path" and len(paths) < 20:
                paths.append(os.path.join(os.path.dirname(path), os.path.expanduser(value)))


def _git_settings(path: str) -> "Iterator[tuple[str, str, str]]":
    try:
        lines = read_text(path, limit=1 << 20).splitlines()
    except (OSError, ValueError):
        return
    section = ""
    for line in map(str.strip, lines):
        if line.startswith("["):
            header, _, line = line[1:].partition("]")
            section = header.partition(" ")[0].lower()
        key, _, value = line.partition("=")
        value = value.partition("#")[0].partition(";")[0]
        yield section, key.strip().lower(), value.replace('"', "").strip()
