"""One skill in depth."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from skillback.common.errors import SkillbackError
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.quotes import findings_json
from skillback.diagnosis.scope import Scope
from skillback.diagnosis.versions import Version, versions_of
from skillback.model.findings import Finding, SkillHealth, Use
from skillback.stores.ledger.paths import find_root
from skillback.stores.ledger.scores import subject_scores

if TYPE_CHECKING:
    from skillback.common.errors import Warn


class LedgerScore(NamedTuple):
    subject: str
    net: float
    kudos: float
    reprimands: float
    signals: int
    recent: int


@dataclass(frozen=True)
class SkillDetails:
    skill: SkillHealth
    findings: list[Finding]
    leads: list[Finding]
    versions: list[Version]
    uses: list[Use]
    namesakes: list[SkillHealth]
    ledger: LedgerScore | None

    def to_json(self, quoting: Scope | None = None) -> dict[str, Any]:
        return {
            "skill": self.skill.to_json(),
            "findings": findings_json(self.findings, quoting),
            "leads": findings_json(self.leads, quoting),
            "versions": [version.to_json() for version in self.versions],
            "uses": [use.to_json() for use in self.uses],
            "namesakes": [other.to_json() for other in self.namesakes],
            "ledger": self.ledger._asdict() if self.ledger else None,
        }


def details(diagnosis: Diagnosis, name: str, warn: Warn | None = None) -> SkillDetails:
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
        None if diagnosis.scope.is_demo else _ledger_score(health, warn),
    )


def _ledger_score(health: SkillHealth, warn: Warn | None) -> LedgerScore | None:
    """From the ledger of the current folder's project, under a name that the skill goes by."""
    try:
        scores = subject_scores(find_root(os.getcwd()), warn)
    except SkillbackError as error:
        if warn:
            warn(f"{error.message} Ledger scores are left out.")
        return None
    for subject in (health.name, *health.skill.names.values()):
        if (score := scores.get(subject)) is not None:
            figures = (score.net, score.kudos, score.reprimands, score.signals, score.recent)
            return LedgerScore(subject, *figures)
    return None
