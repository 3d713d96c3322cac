"""The report: one object that the terminal, JSON and Markdown only render."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skillback.common.text import count, listing
from skillback.diagnosis import summary
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.quotes import findings_json
from skillback.diagnosis.scope import Scope
from skillback.model.findings import Finding, SkillHealth

_TREND_BUCKETS = 7
_BARS = "▁▂▃▄▅▆▇"


@dataclass(frozen=True)
class Report:
    sessions: int
    skills: list[SkillHealth]
    findings: list[Finding]
    leads: list[Finding]

    def to_json(self, quoting: Scope | None = None) -> dict[str, Any]:
        return {
            "sessions": self.sessions,
            "skills": [health.to_json() for health in self.skills],
            "findings": findings_json(self.findings, quoting),
            "leads": findings_json(self.leads, quoting),
        }


def report(diagnosis: Diagnosis) -> Report:
    sessions = len(diagnosis.history.sessions)
    return Report(sessions, diagnosis.skills, diagnosis.findings, diagnosis.leads)


def headline(diagnosis: Diagnosis) -> str:
    sessions = count(len(diagnosis.history.sessions), "session")
    hosts = listing(summary.host_labels(diagnosis))
    opening = f"{sessions}{f' from {hosts}' * bool(hosts)}, {diagnosis.scope.window.label}."
    failing = sum(health.state == "concerning" for health in diagnosis.skills)
    if failing:
        return f"{opening} {count(failing, 'skill needs', 'skills need')} a fix."
    return f"{opening} {'No fault is proven.' if diagnosis.uses else 'No skill was used.'}"


def sparklines(diagnosis: Diagnosis) -> dict[str, str]:
    """By skill key. A dot is a stretch with no use."""
    return {
        key: "".join(_BARS[-(-n * len(_BARS) // max(3, *uses)) - 1] if n else "·" for n in uses)
        for key, uses in summary.trends(diagnosis, _TREND_BUCKETS).items()
    }
