"""What a page holds. The scripts read it as JSON, and it is no public format.

Every field that can hold local text is empty by default, so a strict page has only what
`shared.py` puts there by name. Hosts, projects and skills are referred to by their position.
"""

from __future__ import annotations

from typing import Any

from msgspec import Struct

NOWHERE = -1  # the position of a host, project, skill or version that is not known


class Place(Struct, frozen=True):
    host: int = NOWHERE
    project: int = NOWHERE


class Sessions(Place, frozen=True):
    sessions: int = 0


class Report(Place, frozen=True):
    tick: int = 0
    reports: int = 0


class Activity(Struct, kw_only=True):
    """Counts by tick: the local days from `origin`, or its hours in a short window."""

    origin: str
    hourly: bool
    ticks: int
    sessions: list[Sessions]
    uses: list[int]  # in runs of 8: skill, tick, host, project, version, uses, blamed, pushback


class Step(Struct):
    label: str
    command: str


class Card(Struct, kw_only=True):
    """A finding or a lead."""

    id: str
    skill: int
    name: str  # the skill's; empty if the lead is that there should be a new one
    lead: bool
    status: str
    severity: str
    confidence: str
    pattern: str
    cost: dict[str, int]
    last_seen: str
    summary: str
    evidence: str
    fix: str
    progress: str
    eval: dict[str, Any] | None
    diff: list[str] = []
    place: str = ""
    places: list[Place] = []
    steps: list[Step] = []  # the next one first


class Edition(Struct, kw_only=True):
    """A version of a skill."""

    known: bool
    first: int | None  # a tick
    current: bool
    id: str = ""
    diff: list[str] = []
    more_lines: int = 0


class SkillRow(Struct, kw_only=True):
    name: str
    label: str
    state: str
    seen: str
    tokens: int
    last_used: str
    sessions: int
    interrupted: int
    triggers: dict[str, int]
    versions: list[Edition]
    description: str = ""
    file: str = ""
    problem: str = ""
    hosts: list[int] = []  # that have it installed
    project: int = NOWHERE


class Heat(Struct, kw_only=True):
    skill: int
    name: str
    percent: int
    level: int
    total: int
    direct: int
    uses: int
    suggestion: str
    reports: list[Report]
    signals: list[str] = []


class Unused(Struct):
    since: str
    tokens: int
    is_every_session: bool


class Page(Struct, kw_only=True):
    share: bool
    demo: bool
    today: str
    window: str
    has_older: bool
    activity: Activity
    skills: list[SkillRow]
    findings: list[Card]
    heat: list[Heat]
    unused: Unused
    hosts: list[str] = []
    projects: list[str] = []
    wider_command: str = ""
    records: dict[str, list[dict[str, Any]]] = {}  # by section; see `records.py`
