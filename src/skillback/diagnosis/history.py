"""The facts of one scope, joined: each use with its skill, its failures and its pushback."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from skillback.catalog.catalog import Catalog
from skillback.catalog.identity import copy_in_use
from skillback.common.clock import instant
from skillback.diagnosis.scope import Scope
from skillback.hosts.registry import PACKAGES, host
from skillback.index import queries
from skillback.index.database import Index
from skillback.index.queries import Key
from skillback.index.reviews import reviews
from skillback.model.facts import (
    FailureRow,
    ProcedureRow,
    PushbackRow,
    SessionRow,
    SignalRow,
    UseRow,
)
from skillback.model.findings import Use
from skillback.model.reviews import KeptFinding
from skillback.model.skills import Skill

_USES_TO_TELL_NOISE = 3


@dataclass
class History:
    scope: Scope
    catalog: Catalog
    sessions: dict[Key, SessionRow]
    first_seen: float | None  # the start of the oldest session known, also before the window
    skills: dict[str, Skill]  # by key: those installed, and those used
    last_used: dict[str, float]  # by skill, also before the window
    uses: dict[Key, Use]  # oldest first
    pushbacks: list[tuple[str, PushbackRow, str]]  # host, row, and the skill's key or ""
    signals: dict[Key, SignalRow]
    failures: dict[Key, FailureRow]
    procedures: list[ProcedureRow]
    texts: dict[str, str]
    dismissed: set[str]
    reviews: list[KeptFinding]
    projects: list[str]  # the working folders in scope, as they are on this machine

    def uses_of(self, skill: Skill) -> list[Use]:
        return self._uses_by_skill.get(skill.key, [])

    @cached_property
    def _uses_by_skill(self) -> dict[str, list[Use]]:
        by_skill = defaultdict(list)
        for use in self.uses.values():
            by_skill[use.skill_key].append(use)
        return by_skill


def load(index: Index, scope: Scope, catalog: Catalog) -> History:
    window, hosts = scope.window, scope.hosts
    so_far = window._replace(start=None)
    start = window.start.timestamp() if window.start else float("-inf")
    in_project = cache(scope.holds_project)

    def in_scope(session: str, project: str) -> bool:
        return scope.session in ("", session) and in_project(project)

    # One snapshot, so that a scan that runs meanwhile cannot be half seen.
    index.execute("BEGIN")
    with index:
        all_sessions = queries.facts(index, SessionRow, so_far, hosts)
        all_uses = queries.facts(index, UseRow, so_far, hosts)
        failures = queries.facts(index, FailureRow, window, hosts)
        pushbacks = queries.facts(index, PushbackRow, window, hosts)
        signals = queries.facts(index, SignalRow, window, hosts)
        procedures = queries.facts(index, ProcedureRow, window, hosts)
        versions = (row.version for row in all_uses.values() if row.version and row.at >= start)
        texts = queries.texts(index, versions)
        dismissed = queries.dismissed(index)
        agents_findings = reviews(index)

    rows = sorted(
        (item for item in all_uses.items() if in_scope(item[1].session, item[1].project)),
        key=lambda item: (item[1].at, item[0]),
    )
    used_in = {(key[0], row.session) for key, row in rows if row.at >= start}
    sessions = {
        key: row
        for key, row in all_sessions.items()
        if key in used_in or (row.is_main and row.ended >= start and in_scope(row.id, row.project))
    }
    projects = _projects(scope, sessions.values())
    installed = catalog.installed(projects, hosts)
    skills = {skill.key: skill for skill in installed}
    uses: dict[Key, Use] = {}
    last_used: dict[str, float] = {}
    for key, row in reversed(rows):
        skill = _skill_of(key[0], row, catalog, skills)
        if skill.key not in last_used and row.folder:
            skill = skills[skill.key] = copy_in_use(skill, catalog.at(row.folder))
        last_used.setdefault(skill.key, row.at)
        if row.at >= start:
            uses[key] = _use(key[0], row, skill)
    uses = dict(reversed(uses.items()))
    _drop_noisy_versions(uses, all_uses)
    for (name, _), failure in failures.items():
        if use := uses.get((name, failure.use)):
            use.failed_calls += 1
    attributed = []
    for (name, _), pushback in pushbacks.items():
        if use := uses.get((name, pushback.use)):
            use.pushback += 1
        if in_scope(pushback.session, pushback.project):
            attributed.append((name, pushback, use.skill_key if use else ""))
    for review in filter(scope.holds_unrecorded, agents_findings):
        skills.setdefault(review.skill_key, Skill(key=review.skill_key, name=review.finding.skill))
    session_ids = {session for _, session in sessions}
    return History(
        scope,
        catalog,
        sessions,
        min((row.started for row in all_sessions.values()), default=None),
        skills,
        last_used,
        uses,
        sorted(attributed, key=lambda item: item[1].at),
        {key: row for key, row in signals.items() if row.session in session_ids},
        failures,
        [row for row in procedures.values() if row.session in session_ids],
        texts,
        dismissed,
        agents_findings,
        projects,
    )


def _projects(scope: Scope, sessions: Iterable[SessionRow]) -> list[str]:
    recorded = sorted({session.project for session in sessions if session.project})
    folders = [scope.home.locate(project) for project in recorded]
    if scope.project and os.path.isdir(scope.project):
        folders.append(os.path.abspath(scope.project))
    elif scope.home.is_own and not scope.project:
        folders.append(os.getcwd())
    return folders


def _skill_of(host_name: str, row: UseRow, catalog: Catalog, skills: dict[str, Skill]) -> Skill:
    """Uses come newest first, so a skill that is not installed is named by its latest."""
    if row.folder:
        found = catalog.at(row.folder)
    elif row.skill not in skills and host_name in PACKAGES:
        found = catalog.named(host(host_name), row.name, row.project)
    else:
        found = Skill(key=row.skill, name=row.name)
    # A link may have been moved since the scan. If the folder is gone, only the scan knew.
    key = found.key if row.folder and found.text is not None else row.skill
    if key not in skills:
        gone = Skill(key=key, name=row.name, file=found.file if row.folder else "")
        skills[key] = found if found.key == key else gone
        skills[key].name = row.name
    return skills[key]


def _use(host_name: str, row: UseRow, skill: Skill) -> Use:
    return Use(
        host=host_name,
        session=row.session,
        skill=skill.names.get(host_name, row.name),
        trigger=row.trigger or "model",
        started_at=instant(row.at),
        version=row.version,
        interrupted=bool(row.interrupted),
        project=row.project,
        subagent=bool(row.subagent),
        calls=row.calls,
        tokens=row.tokens,
        id=row.id,
        skill_key=skill.key,
        worked=row.worked,
        folder=row.folder,
    )


def _drop_noisy_versions(uses: dict[Key, Use], rows: dict[Key, UseRow]) -> None:
    """A text that differs at every use holds something filled in that we could not take out."""
    inexact: dict[str, list[Use]] = defaultdict(list)
    for key, use in uses.items():
        if use.version and not rows[key].exact:
            inexact[use.skill_key].append(use)
    for group in inexact.values():
        if len(group) >= _USES_TO_TELL_NOISE and len({use.version for use in group}) == len(group):
            for use in group:
                use.version = None
