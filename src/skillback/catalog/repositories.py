"""Repository addresses, and the remote of a clone. Git itself is never run."""

from __future__ import annotations

import os
import re

from skillback.common.git import config_file, config_text
from skillback.common.unread import note_unread

OWNER_AND_NAME = r"([A-Za-z0-9][A-Za-z0-9_-]{0,38})/([A-Za-z0-9_.-]{1,100}?)(?:\.git)?"
_SHORT = re.compile(rf"(?:github:)?{OWNER_AND_NAME}/?")
_URL = re.compile(
    r"(?:(?:git\+)?(?:https?|ssh|git)://(?:[^/@\s\\?#]+@)?(?:www\.|ssh\.)?github\.com(?::\d+)?/"
    rf"|git@github\.com:/?|(?:www\.)?github\.com/){OWNER_AND_NAME}(?:[/?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
# GitHub's own pages, and what templates leave behind. Some of the latter are real accounts.
_NO_OWNER = re.compile(
    r"orgs|users|sponsors|topics|marketplace|apps|features|settings|collections|enterprises"
    r"|owner|org|user(?:name)?|you|todo|(?:your|my)[-_]?(?:github[-_]?)?(?:user)?(?:name|org)?",
    re.IGNORECASE,
)
_ORIGIN = re.compile(
    r'^[ \t]*\[(?i:remote)[ \t]+"origin"\]'
    r'(?:[^\n]*+\n(?![ \t]*\[))*?[ \t]*+(?i:url)[ \t]*=[ \t]*"?([^\s";#]+)',
    re.MULTILINE,
)


def github_repo(address: str) -> str | None:
    """`owner/repo`, from that form or from a github.com URL. None for anything else."""
    address = address.strip()
    match = _URL.fullmatch(address) or _SHORT.fullmatch(address)
    if not match or not match[2].strip(".") or _NO_OWNER.fullmatch(match[1]):
        return None
    return f"{match[1]}/{match[2]}"


def is_url(address: str) -> bool:
    return "://" in address or address.startswith(("git@", "github:", "github.com/"))


def origin_of(clone: str) -> str:
    """The URL of `origin`, if this very folder is a clone, a worktree or a submodule."""
    if not (settings := config_text(clone)) and os.path.lexists(path := config_file(clone)):
        note_unread(path, "empty, or not readable")
    found = _ORIGIN.search(settings)
    return found[1] if found and is_url(found[1]) else ""
