"""Repository addresses, and the remote of a clone. Git itself is never run."""

from __future__ import annotations

import os
import re

from skillback.common.files import read_text

_NAME = r"([A-Za-z0-9][A-Za-z0-9_-]{0,38})/([A-Za-z0-9_.-]{1,100}?)(?:\.git)?"
_SHORT = re.compile(rf"(?:github:)?{_NAME}/?")
_URL = re.compile(
    r"(?:(?:git\+)?(?:https?|ssh|git)://(?:[^/@\s\\?#]+@)?(?:www\.|ssh\.)?github\.com(?::\d+)?/"
    rf"|git@github\.com:/?|(?:www\.)?github\.com/){_NAME}(?:[/?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)
# GitHub's own pages, and what templates leave behind. Some of the latter are real accounts.
_NO_OWNER = re.compile(
    r"orgs|users|sponsors|topics|marketplace|apps|features|settings|collections|enterprises"
    r"|owner|org|user(?:name)?|you|todo|(?:your|my)[-_]?(?:github[-_]?)?(?:user)?(?:name|org)?",
    re.IGNORECASE,
)
_ORIGIN = re.compile(r'^[ \t]*\[remote "origin"\][^\[]*?^[ \t]*url[ \t]*=[ \t]*"?([^\s"]+)', re.M)
_MAX_CONFIG_BYTES = 2**18


def github_repo(address: str) -> str | None:
    """`owner/repo`, from that form or from a github.com URL. None for anything else."""
    address = address.strip()
    match = _URL.fullmatch(address) or _SHORT.fullmatch(address)
    if not match or not match[2].strip(".") or _NO_OWNER.fullmatch(match[1]):
        return None
    return f"{match[1]}/{match[2]}"


def is_url(address: str) -> bool:
    return "://" in address or address.startswith(("git@", "github:", "github.com/"))


def is_clone(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, ".git"))


def origin_of(clone: str) -> str:
    """The URL of `origin`, if this very folder is a clone or a submodule."""
    git = os.path.join(clone, ".git")
    try:
        if os.path.isfile(git):
            git = os.path.join(clone, read_text(git, 4096).removeprefix("gitdir:").strip())
        found = _ORIGIN.search(read_text(os.path.join(git, "config"), _MAX_CONFIG_BYTES))
    except (OSError, ValueError):
        return ""
    return found[1] if found and is_url(found[1]) else ""
