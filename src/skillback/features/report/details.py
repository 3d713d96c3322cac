"""One skill in depth."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.versions import Version, versions_of
from skillback.model.findings import Finding, SkillHealth, Use


@dataclass(frozen=True)
class SkillDetails:
    skill: SkillHealth
    findings: list[Finding]
    leads: list[Finding]
    versions: list[Version]
    uses: list[Use]
    namesakes: list[SkillHealth]

    def to_json(self) -> dict[str, Any]:
        return {
            "skill": self.skill.to_json(),
            "findings": [finding.to_json() for finding in self.findings],
            "leads": [lead.to_json() for lead in self.leads],
            "versions": [version.to_json() for version in self.versions],
            "uses": [use.to_json() for use in self.uses],
            "namesakes": [other.to_json() for other in self.namesakes],
        }


def details(diagnosis: Diagnosis, name: str) -> SkillDetails:
    """Of several skills with this name: one that needs a fix, else the most used."""
    health, *others = sorted(diagnosis.skills_named(name), key=lambda h: h.state != "concerning")
    key = health.skill.key
    return SkillDetails(
        health,
        [finding for finding in diagnosis.findings if finding.basis.skill.key == key],
        [lead for lead in diagnosis.leads if lead.basis.skill.key == key],
        versions_of(diagnosis, health.skill),
        [use for use in diagnosis.uses if use.skill_key == key],
        others,
    )
