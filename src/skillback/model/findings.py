"""What the diagnosis says: uses, findings, and each skill's health."""

from __future__ import annotations

from datetime import datetime
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict

from skillback.common.clock import rfc3339
from skillback.model.facts import Cause, Line, SignalRow
from skillback.model.reviews import AgentFinding
from skillback.model.skills import SKILL_FILE, Skill

NEW_SKILL = "new"  # the name and key of a skill that nobody has written yet
Status = Literal["open", "edited", "fixed", "dismissed"]
State = Literal["healthy", "concerning", "dormant"]


class Use(Struct, kw_only=True):
    """One load of a skill and what followed."""

    host: str
    session: str
    skill: str
    trigger: str
    started_at: datetime
    version: str | None
    failed_calls: int = 0
    pushback: int = 0
    interrupted: bool = False
    blamed: bool = False
    project: str
    subagent: bool
    calls: int
    tokens: int
    # Not public:
    id: str
    skill_key: str
    worked: str
    folder: str = ""  # of the skill, as recorded

    def to_json(self) -> dict[str, Any]:
        return {
            "host": self.host,
            "session": self.session,
            "skill": self.skill,
            "trigger": self.trigger,
            "started_at": rfc3339(self.started_at, millis=True),
            "version": self.version,
            "failed_calls": self.failed_calls,
            "pushback": self.pushback,
            "interrupted": self.interrupted,
            "blamed": self.blamed,
            "project": self.project,
            "subagent": self.subagent,
            "calls": self.calls,
            "tokens": self.tokens,
        }


class Location(Struct, frozen=True):
    file: str
    line: int | None  # 1-based; None if the file is not on disk
    text: str


class Cost(Struct, frozen=True):
    """What a finding has cost in the window."""

    sessions: int
    uses: int
    calls: int
    tokens: int


class Tally(Struct, frozen=True):
    """The counts that a finding's sentences give."""

    sessions: int
    uses: int  # that are evidence
    of_uses: int  # of the skill, while it had the fault
    remedied: int  # of `uses`, those in which the remedy worked
    elsewhere: int = 0  # sessions with the same error and without this skill


class Basis(Struct, kw_only=True):
    """What a finding was built from, for features that word it anew. Not public."""

    skill: Skill
    cause: Cause
    tally: Tally
    signals: list[tuple[str, SignalRow]] = []  # each with its host, oldest first
    uses: list[Use] = []
    path: str = ""  # the file at fault, if it is on disk
    edits: list[Line] = []  # the fix, with 0-based lines of that file; empty unless it applies
    clean_uses: int = 0  # since the last evidence
    needed_uses: int = 0  # before it counts as fixed
    review: AgentFinding | None = None  # if the user's agent wrote it, and not the templates

    @property
    def version(self) -> str | None:
        """Of the latest evidence."""
        return self.uses[-1].version if self.uses else None

    @property
    def file(self) -> str:
        """The file at fault, within the skill."""
        return self.cause.file or SKILL_FILE


class Finding(Struct, kw_only=True):
    """Signals with one cause, plus a fix and an eval. With confidence `Possible` it is a lead."""

    id: str
    skill: str
    source_repo: str | None = None
    severity: str
    confidence: str
    outcome: str
    pattern: str
    category: str
    summary: str
    evidence: str
    proposed_fix: str
    proposed_eval: dict[str, Any]
    sessions: list[str]
    location: Location | None
    replacement: str | None
    status: Status
    cost: Cost
    last_seen: datetime
    basis: Basis

    @property
    def is_lead(self) -> bool:
        return self.confidence == "Possible"

    @property
    def skill_line(self) -> int | None:
        """The line at fault, if it is in SKILL.md. Strict text may not name another file."""
        return self.location.line if self.location and not self.basis.cause.file else None

    @property
    def rating(self) -> str:
        """The confidence, and whose it is."""
        return self.confidence + (", agent-reviewed" if self.basis.review else "")

    def to_json(self, *, local: bool = True) -> dict[str, Any]:
        """Without `local`, only the fields of a report to the skill's author."""
        fields = {
            "id": self.id,
            "skill": self.skill,
            "sourceRepo": self.source_repo,
            "severity": self.severity,
            "confidence": self.confidence,
            "outcome": self.outcome,
            "pattern": self.pattern,
            "category": self.category,
            "summary": self.summary,
            "evidence": self.evidence,
            "proposedFix": self.proposed_fix,
            "proposedEval": self.proposed_eval,
        }
        if not local:
            return fields
        return fields | {
            "sessions": self.sessions,
            "location": self.location and asdict(self.location),
            "replacement": self.replacement,
            "status": self.status,
            "agent_reviewed": self.basis.review is not None,
            "cost": asdict(self.cost),
            "last_seen": rfc3339(self.last_seen),
        }


class SkillHealth(Struct, kw_only=True):
    name: str
    uses: int
    state: State
    last_used: datetime | None  # also before the window
    blamed: int
    pushback: int
    installed: bool
    file: str | None
    # Not public:
    skill: Skill
    label: str  # the name, told apart from another skill's if they share it

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "uses": self.uses,
            "state": self.state,
            "last_used": self.last_used and rfc3339(self.last_used),
            "blamed": self.blamed,
            "pushback": self.pushback,
            "installed": self.installed,
            "file": self.file,
        }
