"""The strict page, which may go anywhere: counts, dates, skills' names and strict findings.

Nothing is taken out of a local page to make it. What is not added here is not in the file.
"""

from __future__ import annotations

from collections import Counter

from skillback.dashboard.data import NOWHERE, Card, Page
from skillback.dashboard.figures import Figures
from skillback.dashboard.places import Nowhere
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.strict import strict, strict_name
from skillback.model.findings import Finding
from skillback.model.skills import Skill
from skillback.privacy.scrub import scrub_text


def shared_page(diagnosis: Diagnosis) -> Page:
    figures = Figures(diagnosis, Nowhere())
    skills, namesakes = [], Counter[str]()
    for health in diagnosis.skills:
        name = strict_name(health.skill, keep=_is_harmless(health.skill))
        namesakes[name] += 1
        # A local label tells namesakes apart by their project.
        label = name if namesakes[name] == 1 else f"{name} ({namesakes[name]})"
        skills.append(figures.skill(health, name, label))
    cards = [_card(figures, each) for each in (*diagnosis.findings, *diagnosis.leads)]
    page = figures.page(skills, cards, share=True)
    page.heat = [row for row in figures.heat().values() if row.skill != NOWHERE]
    return page


def _is_harmless(skill: Skill) -> bool:
    return scrub_text(skill.name)[0] == skill.name


def _card(figures: Figures, finding: Finding) -> Card:
    skill = finding.basis.skill
    vetted = strict(finding, keep_name=_is_harmless(skill))
    card, cause = figures.card(vetted, skill.key), vetted.basis.cause
    if finding.basis.review:
        # An agent's own words cannot be vetted, and the templates would misstate them.
        card.summary, card.fix, card.eval = f"an agent's review found {finding.pattern}", "", None
        card.evidence = "The review's own words are local, so they are left out."
    elif cause.in_text and cause.documented and cause.corrected:
        card.diff, card.fix = [f"-{cause.documented}", f"+{cause.corrected}"], ""
        card.place = "The command, with local words left out"
    return card
