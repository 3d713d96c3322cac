"""Every setting. A new one is a row here and a row in docs/config.md.

Hooks use this module, so it imports nothing.
"""

from __future__ import annotations

# What a project's file may do to a setting. A cloned repository is not trusted, so whatever
# bears on privacy or approval, or names a command or a destination, is never FREE.
NEVER = "never"
FREE = "free"
INSIDE = "inside"  # name a path, which must lie in the project
ADD = "add"  # tighten: add to the user's list
RAISE = "raise"  # tighten: true, a larger number, or a later choice
LOWER = "lower"  # tighten: false, a smaller number, or an earlier choice


class Setting:
    """`name` is `section.key`. `kind` is bool, int, float, str, or list (of strings)."""

    def __init__(
        self,
        name: str,
        kind: type,
        default: object,
        project: str,
        doc: str,
        *,
        choices: tuple[str, ...] = (),
        least: float = 0,
        most: float = 10**9,
    ) -> None:
        self.name = name
        self.kind = kind
        self.default = default
        self.project = project
        self.doc = doc
        self.choices = choices
        self.least = least
        self.most = most


_ROWS = (
    Setting("hooks.enabled", bool, True, LOWER, "Whether installed hooks do anything"),
    Setting("hooks.queue", bool, True, LOWER, "Add each finished session to the lessons queue"),
    Setting("hooks.scan", bool, True, NEVER, "Update the index when a session ends"),
    Setting("hooks.journal", bool, True, LOWER, "Keep a journal of Cursor's and Kiro's calls"),
)

SETTINGS = {row.name: row for row in _ROWS}
