"""skill-reflect's config file, read as our settings."""

from __future__ import annotations

import os
from typing import Any

from skillback.common.config_file import checked_settings
from skillback.common.errors import SkillbackError
from skillback.common.jsonl import read_json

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
    "nudge.neverForSkills": "nudge.exclude_skills",
    "nudge.neverForRepos": "nudge.exclude_repos",
    "privacy.extraScrubPatterns": "privacy.redact_patterns",
    "privacy.redactTerms": "privacy.redact_terms",
    "eval.emitFormats": "reflect.eval_formats",
    "eval.evalsOutPath": "reflect.eval_folder",
}


def read_reflect_settings(path: str) -> tuple[dict[str, Any], list[str]]:
    """As `config_file.read_settings`. Keys that only that tool has a use for are passed over."""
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
