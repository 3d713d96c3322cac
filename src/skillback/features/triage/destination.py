"""The user's own backlog: where lessons are filed, and where `backlog` looks."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, NamedTuple

from skillback.common import config
from skillback.common.errors import SkillbackError
from skillback.publish.draft import parse_repo

if TYPE_CHECKING:
    from skillback.common.errors import Warn


class Destination(NamedTuple):
    repo: str  # empty if there is none
    is_configured: bool


def destination(given: str, warn: Warn, folder: str = "") -> Destination:
    """`--repo`, else the user's config. Never the repository that they happen to be in."""
    configured = config.load(folder or os.getcwd(), warn).text("triage.repo")
    try:
        configured = configured and parse_repo(configured)
    except SkillbackError as error:
        message = f"{config.user_file()}: triage.repo: {error.message}"
        raise SkillbackError(message, error.way_out) from error
    repo = parse_repo(given) if given else configured
    return Destination(repo, bool(repo) and repo.lower() == configured.lower())


def how_to_set_one() -> str:
    return f"Pass --repo OWNER/NAME, or set triage.repo in {config.user_file()}."
