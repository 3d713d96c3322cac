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
    Setting("reflect.skills", list, [], FREE, "Review only these, unless named; globs"),
    Setting("reflect.exclude_skills", list, [], ADD, "Never review these; globs"),
    Setting(
        "reflect.artifact_folder", str, ".skill-feedback", INSIDE, "Where `reflect --save` writes"
    ),
    Setting(
        "reflect.evals_folder", str, ".skill-feedback/evals", INSIDE, "Where `--save-evals` writes"
    ),
    Setting(
        "reflect.eval_formats",
        list,
        ["skill-creator", "portable", "claude-plugin"],
        FREE,
        "The forms of eval that are saved",
        choices=("skill-creator", "portable", "claude-plugin"),
    ),
    Setting(
        "reflect.destination",
        str,
        "ask",
        LOWER,
        "With `local`, reviews are never sent",
        choices=("local", "ask"),
    ),
    Setting(
        "reflect.vendored_repo", str, "", FREE, "The repository to offer for a skill with no record"
    ),
    Setting("reflect.registry", str, "", NEVER, "A JSON file that maps skills to repositories"),
    Setting("nudge.enabled", bool, True, LOWER, "Stage pending reviews, and mention them"),
    Setting(
        "nudge.friction_threshold", int, 2, FREE, "Signals that make a review pending", least=1
    ),
    Setting("nudge.throttle_hours", float, 12, FREE, "The least time between two nudges"),
    Setting("nudge.never_for_skills", list, [], ADD, "No nudge about these; globs"),
    Setting("nudge.never_for_repos", list, [], ADD, "No nudge in these, or about their skills"),
    Setting("privacy.redact_terms", list, [], ADD, "Words that no review may hold"),
    Setting("privacy.extra_patterns", list, [], ADD, "The same, as regular expressions"),
    Setting("adapt.in_session", bool, True, LOWER, "Whether what `install --adapt` added runs"),
    Setting("adapt.propose", bool, True, LOWER, "Tell the agent which skills fit a new task"),
    Setting("adapt.record_pushback", bool, True, LOWER, "Record pushback as it is typed"),
    Setting(
        "adapt.library", str, "", INSIDE, "A folder of skills to propose, beside installed ones"
    ),
    Setting("adapt.min_confidence", int, 45, FREE, "The least that is proposed", least=1, most=100),
    Setting(
        "adapt.max_active", int, 12, FREE, "The most skills proposed at once", least=4, most=30
    ),
    Setting("adapt.required", list, [], NEVER, "Skills that are always installed and in focus"),
    Setting("adapt.auto_apply", bool, False, LOWER, "Copy proposed skills into the project"),
    Setting("adapt.auto_focus", bool, False, LOWER, "Focus on each new set of proposals"),
    Setting(
        "adapt.focus_mode",
        str,
        "name-only",
        LOWER,
        "What focus does to the other skills",
        choices=("name-only", "off"),
    ),
    Setting("drift.enabled", bool, True, LOWER, "Refresh the proposals when a session drifts"),
    Setting("drift.off_profile_uses", int, 2, FREE, "Uses of other skills that are drift", least=1),
    Setting(
        "drift.session_size",
        str,
        "warn",
        FREE,
        "The size that is drift: 4 MiB, or 10 MiB",
        choices=("warn", "critical"),
    ),
    Setting("drift.cooldown_minutes", int, 30, FREE, "The least time between refreshes", least=5),
    Setting("drift.notify_user", bool, True, FREE, "Show the drift message to you as well"),
    Setting("budget.notify", bool, True, FREE, "Give the high-usage notice"),
    Setting("budget.threshold_percent", int, 50, FREE, "The share that is high usage", least=1),
    Setting("budget.monthly_usd", float, 0, FREE, "The monthly budget; 0 is 30 daily ones"),
    Setting("budget.daily_usd", float, 5, FREE, "The daily budget; 0 is the last 30 days' spend"),
    Setting("triage.repo", str, "", NEVER, "Your own backlog on GitHub, as OWNER/NAME"),
)

SETTINGS = {row.name: row for row in _ROWS}
