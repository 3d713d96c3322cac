"""skill-reflect's config file as our settings, and which skills they put out of scope.

Hooks use this module, so it imports nothing heavy.
"""

from __future__ import annotations

import os
from fnmatch import fnmatchcase

from skillback.common.errors import SkillbackError
from skillback.common.jsonl import read_json

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from skillback.common.config import Config

_NEVER_REVIEWED = ("skillback", "skillback-*", "skillback:*", "skill-reflect", "skill-reflect-auto")
_OURS = {
    "artifactDir": "reflect.artifact_folder",
    "scope.skills": "reflect.skills",
    "scope.excludeSkills": "reflect.exclude_skills",
    "destination.mode": "reflect.destination",
    "destination.repo": "reflect.vendored_repo",
    "destination.registryMapPath": "reflect.registry",
    "nudge.enabled": "nudge.enabled",
    "nudge.frictionThreshold": "nudge.friction_threshold",
    "nudge.throttleHours": "nudge.throttle_hours",
    "nudge.neverForSkills": "nudge.never_for_skills",
    "nudge.neverForRepos": "nudge.never_for_repos",
    "privacy.extraScrubPatterns": "privacy.extra_patterns",
    "privacy.redactTerms": "privacy.redact_terms",
    "eval.emitFormats": "reflect.eval_formats",
    "eval.evalsOutPath": "reflect.evals_folder",
}


def read_reflect_settings(path: str) -> tuple[dict[str, Any], list[str]]:
    """As `config_file.read_settings`. Keys that only that tool has a use for are passed over."""
    from skillback.common.config_file import checked_settings

    try:
        given = read_json(path)
    except SkillbackError as error:
        return {}, [error.message]
    if not isinstance(given := {} if given is None else given, dict):
        return {}, [f"{path}: not a JSON object."]
    entries = []
    for key, name in _OURS.items():
        section, _, field = key.rpartition(".")
        holder = given.get(section) or {} if section else given
        value = holder.get(field) if isinstance(holder, dict) else holder
        if key == "destination.mode" and value == "issue":
            value = "ask"  # nothing is sent unasked
        elif key == "destination.registryMapPath" and isinstance(value, str) and value:
            value = os.path.join(os.path.dirname(path), os.path.expanduser(value))
        if value is not None and (key != "destination.repo" or given.get("mode") == "vendored"):
            entries.append((name, value))
    values, problems = checked_settings(entries, "")
    for key, name in _OURS.items():
        problems = [problem.replace(f": {name} ", f": {key} ") for problem in problems]
    return values, [path + problem for problem in problems]


def matches(skill: str, patterns: Iterable[str]) -> bool:
    """A plugin's skill also matches by its own name."""
    names = (skill.lower(), skill.lower().rpartition(":")[2])
    return any(fnmatchcase(name, pattern.lower()) for pattern in patterns for name in names)


def is_our_own(skill: str) -> bool:
    return matches(skill, _NEVER_REVIEWED)


def is_excluded(skill: str, config: Config) -> bool:
    only = config.texts("reflect.skills")
    is_left_out = bool(only) and not matches(skill, only)
    return (
        is_left_out or is_our_own(skill) or matches(skill, config.texts("reflect.exclude_skills"))
    )
