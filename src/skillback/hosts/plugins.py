"""Claude Code's plugin layout, which other hosts read too."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from skillback.common import jsonc
from skillback.common.files import read_text

_MANIFEST_FOLDERS = (
    ".claude-plugin",
    ".codex-plugin",
    "",
    ".plugin",
    os.path.join(".github", "plugin"),
)


def read_object(path: str) -> dict[str, Any]:
    """A host's own JSON file. If it is broken the host ignores it too, so it reads as empty."""
    try:
        return mapping(jsonc.parse_leniently(read_text(path)))
    except (OSError, ValueError, RecursionError):
        return {}


def mapping(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def manifest(folder: str, name: str) -> dict[str, Any]:
    """`plugin.json` or `marketplace.json` of this folder, or nothing."""
    for inner in _MANIFEST_FOLDERS:
        if found := read_object(os.path.join(folder, inner, name)):
            return found
    return {}


def marketplace_entry(marketplace_folder: str, plugin: str) -> dict[str, Any]:
    entries = manifest(marketplace_folder, "marketplace.json").get("plugins")
    for entry in entries if isinstance(entries, list) else ():
        if mapping(entry).get("name") == plugin:
            return mapping(entry)
    return {}


def skill_folders(plugin_folder: str, entry: dict[str, Any]) -> Iterator[str]:
    """Where a plugin keeps skills. Plugins that share one repository each list their own."""
    listed = strings(entry.get("skills"))
    own = strings(manifest(plugin_folder, "plugin.json").get("skills"))
    for relative in listed or ["skills", *own]:
        yield os.path.normpath(os.path.join(plugin_folder, relative))


def strings(value: object) -> list[str]:
    return [path for path in (value if isinstance(value, list) else [value]) if type(path) is str]
