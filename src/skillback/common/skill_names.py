"""Matching skills by name, and which of them are never reviewed. Hooks use this module."""

from __future__ import annotations

from fnmatch import fnmatchcase

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Iterable

    from skillback.common.config import Config

_NEVER_REVIEWED = ("skillback", "skillback-*", "skillback:*", "skill-reflect", "skill-reflect-auto")


def own_name(skill: str) -> str:
    """Without its plugin's prefix."""
    return skill.rpartition(":")[2]


def matches(skill: str, patterns: Iterable[str]) -> bool:
    """A plugin's skill also matches by its own name."""
    names = (skill.lower(), own_name(skill).lower())
    return any(fnmatchcase(name, pattern.lower()) for pattern in patterns for name in names)


def is_our_own(skill: str) -> bool:
    return matches(skill, _NEVER_REVIEWED)


def is_excluded(skill: str, config: Config) -> bool:
    only = config.texts("reflect.skills")
    is_left_out = bool(only) and not matches(skill, only)
    return (
        is_left_out or is_our_own(skill) or matches(skill, config.texts("reflect.exclude_skills"))
    )
