"""The strict page, which may go anywhere: counts, dates, skills' names and strict findings.

Nothing is taken out of a local page to make it. What is not added here is not in the file.
"""

from __future__ import annotations

from collections import Counter

from skillback.common.config import Config
from skillback.dashboard.data import NOWHERE, Card, Page
from skillback.dashboard.figures import Figures
from skillback.dashboard.places import Nowhere
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.strict.unattended import Unattended
from skillback.model.findings import Finding


def shared_page(diagnosis: Diagnosis, config: Config) -> Page:
    figures, text = Figures(diagnosis, Nowhere()), Unattended(config)
    skills, namesakes = [], Counter[str]()
    for health in diagnosis.skills:
        name = text.name(health.skill)
        namesakes[name] += 1
        # A local label tells namesakes apart by their project.
        label = name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"
        skills.append(figures.skill(health, name, label))
    cards = [_card(figures, each, text) for each in (*diagnosis.findings, *diagnosis.leads)]
    page = figures.page(skills, cards, share=True)
    page.heat = [row for row in figures.heat().values() if row.skill != NOWHERE]
    return page


def _card(figures: Figures, finding: Finding, text: Unattended) -> Card:
    skill, vetted = finding.basis.skill, text.finding(finding)
    card, cause = figures.card(vetted, skill.key), vetted.basis.cause
    if finding.basis.review:
        # An agent's own words cannot be vetted, and the templates would misstate them.
        card.summary, card.fix, card.eval = f"an agent's review found {finding.pattern}", "", None
        card.evidence = "The review's own words are local, so they are left out."
    elif cause.in_text and cause.documented and cause.corrected:
        card.diff, card.fix = [f"-{cause.documented}", f"+{cause.corrected}"], ""
        card.place = "The command, with local words left out"
    return card
