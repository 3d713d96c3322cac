"""A finding as the draft of a proposal. Importing this loads the whole analysis."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillback.common.errors import SkillbackError
from skillback.features.ledger.feedback import SEVERITIES, Feedback
from skillback.model.findings import Finding
from skillback.privacy.scrub import scrub_text

if TYPE_CHECKING:
    from collections.abc import Mapping

_DOMAIN = "quality"


def mark_of(finding: Finding) -> str:
    return f"skillback finding {finding.id}"


def draft(finding: Finding, given: Mapping[str, str]) -> Feedback:
    """A reprimand for the skill, scrubbed because a ledger gets committed. Given values win."""
    if finding.status == "dismissed":
        raise SkillbackError(
            f"{finding.id} was dismissed, so it does not count against {finding.skill}.",
            f"Nothing was written. To bring it back: skillback dismiss {finding.id} --undo",
        )
    if finding.is_lead:
        raise SkillbackError(
            f"{finding.id} is an unproven lead, so it does not count against {finding.skill}.",
            "Nothing was written. If you are sure, recommend it in your own words.",
        )
    severity = finding.severity.lower()
    drafted = Feedback(
        type="reprimand",
        issuer="",
        subject=finding.skill,
        domain=_DOMAIN,
        description=scrub_text(f"{finding.summary}. {finding.proposed_fix}")[0],
        evidence=scrub_text(finding.evidence)[0],
        severity=severity if severity in SEVERITIES else "low",
    )._replace(**{name: value for name, value in given.items() if value})
    return drafted._replace(evidence=f"{drafted.evidence} ({mark_of(finding)})")
