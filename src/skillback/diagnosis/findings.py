"""Signals, grouped by cause, as findings and leads."""

from __future__ import annotations

import os
from collections import Counter, defaultdict

from msgspec.structs import replace

from skillback.analysis import verdicts, wording
from skillback.analysis.evals import proposed_eval
from skillback.analysis.kinds import FROM_CONVERSATION, Kind
from skillback.analysis.procedures import repeated
from skillback.common.clock import instant
from skillback.common.digest import digest
from skillback.diagnosis import placing
from skillback.diagnosis.history import History
from skillback.diagnosis.provenance import provenance_as_loaded
from skillback.diagnosis.second_opinion.kept import with_reviews
from skillback.diagnosis.status import progress_of
from skillback.index.queries import Key
from skillback.model.facts import Cause, Line, Proof, Result, SignalRow
from skillback.model.findings import NEW_SKILL, Basis, Cost, Finding, Location, Status, Tally
from skillback.model.skills import Skill

_STATUS_ORDER = ("open", "edited", "fixed", "dismissed")
_MAX_PROCEDURES = 5


def findings_and_leads(history: History) -> list[Finding]:
    """Open ones first, and among them the costliest. Marks the uses that are blamed."""
    groups: dict[tuple[str, str], list[tuple[str, SignalRow]]] = defaultdict(list)
    for (host, _), signal in sorted(
        history.signals.items(), key=lambda item: (item[1].at, item[0])
    ):
        use = history.uses.get((host, signal.use))
        if use or (not signal.use and signal.skill in history.skills):
            groups[use.skill_key if use else signal.skill, signal.signature].append((host, signal))
    _join_by_cure(groups)
    sessions_with: dict[str, set[str]] = defaultdict(set)
    for failure in history.failures.values():
        sessions_with[failure.error].add(failure.session)
    failed_in: defaultdict[str, set[Key]] = defaultdict(set)  # uses, by the call's shape
    for (host, _), signal in history.signals.items():
        if signal.cause.shape and signal.cause.in_text:
            failed_in[signal.cause.shape].add((host, signal.use))

    found = []
    repos: dict[str, str | None] = {}
    for (key, signature), signals in groups.items():
        skill = history.skills[key]
        uses = history.uses_of(skill)
        errors = {signal.error for _, signal in signals if signal.error}
        hit = {session for error in errors for session in sessions_with[error]}
        elsewhere = len(hit - {use.session for use in uses})
        finding = _finding(history, skill, signature, signals, elsewhere, failed_in)
        if finding is None:
            continue
        if key not in repos:
            repos[key] = provenance_as_loaded(history, skill, uses).trusted_repo
        finding.source_repo = repos[key]
        found.append(finding)
        for use in finding.basis.uses:
            use.blamed |= not finding.is_lead and finding.status != "dismissed"
    found = [finding for finding in found if not _is_explained(finding)]
    found += _procedure_leads(history)
    return sorted(with_reviews(history, found), key=_rank)


def _join_by_cure(groups: dict[tuple[str, str], list[tuple[str, SignalRow]]]) -> None:
    """Unexplained errors of one call that have one cure are one error, whatever names they hold."""
    earliest: dict[tuple[str, ...], tuple[str, str]] = {}
    for key, signals in list(groups.items()):
        causes = (signal.cause for _, signal in signals if signal.cause.kind == Kind.OTHER)
        if cured := next((cause for cause in causes if any(_remedy(cause))), None):
            first = earliest.setdefault((key[0], cured.shape, *_remedy(cured)), key)
            if first != key:
                groups[first] = sorted(groups[first] + groups.pop(key), key=lambda s: s[1].at)


def _is_explained(lead: Finding) -> bool:
    """Pushback that only ever followed a proven fault is no second matter."""
    is_pushback = lead.is_lead and lead.basis.cause.kind in FROM_CONVERSATION
    return is_pushback and bool(lead.basis.uses) and all(use.blamed for use in lead.basis.uses)


def _rank(finding: Finding) -> tuple[object, ...]:
    cost = finding.cost
    order = (-cost.sessions, -cost.calls, -cost.tokens)
    return _STATUS_ORDER.index(finding.status), *order, finding.skill, finding.id


def _finding(
    history: History,
    skill: Skill,
    signature: str,
    by_host: list[tuple[str, SignalRow]],
    elsewhere: int,
    failed_in: defaultdict[str, set[Key]],
) -> Finding | None:
    signals, all_uses = [signal for _, signal in by_host], history.uses_of(skill)
    keys = dict.fromkeys((host, signal.use) for host, signal in by_host if signal.use)
    uses = sorted((history.uses[key] for key in keys), key=lambda use: use.started_at)
    sessions = list(dict.fromkeys(signal.session for signal in signals))
    tally = Tally(len(sessions), len(uses), len(all_uses), 0, elsewhere)
    # Clean uses of a later version show that it was fixed, not that it was chance.
    versions = {use.version for use in uses}
    exposed = {
        use.session
        for use in all_uses
        if use.version in versions or use.started_at.timestamp() <= signals[-1].at
    }
    confidence = verdicts.confidence(signals, tally, len(exposed))
    if confidence == "Possible" and not verdicts.is_worth_a_look(signals):
        return None

    finding_id = digest(skill.key, signature, length=8)
    version = uses[-1].version if uses else None
    failing = history.texts.get(version or "")
    cause = _best_cause(signals, failing)
    disk = placing.on_disk(skill, cause)
    progress = progress_of(history, skill, cause, signals, uses, disk, failed_in[cause.shape])
    status: Status = "dismissed" if finding_id in history.dismissed else progress.status
    remedied = {signal.use for signal in signals if _has_remedy_of(signal, cause)}
    tally = replace(tally, of_uses=progress.failing_uses, remedied=len(remedied))

    known_text = disk.text if disk and progress.status == "open" else None
    lines = placing.with_fix(cause, known_text or ("" if cause.file else failing or ""))
    placed = [placing.find_line(line, cause, disk.text) for line in lines] if disk else []
    edits = [
        Line(line.index + disk.first_line - 1, line.text, line.new)
        for line in placed
        if disk and line and line.new is not None and known_text
    ]
    first = (placed[0] if placed else None) or (lines[0] if lines else None)
    pattern, category = wording.pattern_of(cause)
    if not cause.in_text or cause.kind == Kind.OTHER:
        pattern, category = verdicts.habit(signals) or (pattern, category)
    outcome = verdicts.outcome(signals)
    return Finding(
        id=finding_id,
        skill=skill.name,
        severity=verdicts.severity(cause, confidence, outcome, pattern),
        confidence=confidence,
        outcome=outcome,
        pattern=pattern,
        category=category,
        summary=wording.summary(cause),
        evidence=wording.evidence(cause, tally),
        proposed_fix=wording.proposed_fix(cause),
        proposed_eval=proposed_eval(finding_id, skill.name, skill.description, cause),
        sessions=sessions,
        location=_location(history, skill, cause, first, disk) if first else None,
        replacement=first.new if first else None,
        status=status,
        cost=Cost(
            len(sessions),
            len(uses),
            sum(signal.calls for signal in signals),
            sum(signal.tokens for signal in signals),
        ),
        last_seen=instant(signals[-1].at),
        basis=Basis(
            skill=skill,
            cause=cause,
            tally=tally,
            signals=by_host,
            uses=uses,
            path=disk.path if disk else "",
            edits=edits,
            clean_uses=progress.clean_uses,
            needed_uses=progress.needed_uses,
        ),
    )


def _best_cause(signals: list[SignalRow], failing: str | None) -> Cause:
    """Of the causes that fit the text that last failed: the best proven, then the commonest fix."""

    def still_fits(cause: Cause) -> bool:
        if failing is None or cause.file or not cause.lines:
            return True
        return placing.find_line(cause.lines[0], cause, failing) is not None

    fitting = {cause for cause in {signal.cause for signal in signals} if still_fits(cause)}
    candidates = [signal for signal in signals if signal.cause in fitting] or signals
    votes = Counter((signal.cause.kind, *_remedy(signal.cause)) for signal in candidates)
    return max(
        reversed(candidates),
        key=lambda signal: (
            signal.cause.in_text,
            signal.proof <= Proof.TWO_FAILURES,
            any(_remedy(signal.cause)),
            votes[signal.cause.kind, *_remedy(signal.cause)],
            bool(signal.cause.lines),
            -signal.proof,
        ),
    ).cause


def _remedy(cause: Cause) -> tuple[str, str]:
    return cause.corrected, cause.first


def _has_remedy_of(signal: SignalRow, cause: Cause) -> bool:
    return signal.result is not Result.UNRESOLVED and _remedy(signal.cause) == _remedy(cause)


def _location(
    history: History, skill: Skill, cause: Cause, line: Line, disk: placing.OnDisk | None
) -> Location:
    if disk:
        return Location(history.scope.shown(disk.path), line.index + disk.first_line, line.text)
    file = (
        os.path.join(os.path.dirname(skill.file), *cause.file.split("/"))
        if cause.file
        else skill.file
    )
    return Location(history.scope.shown(file) or skill.name, None, line.text)


def _procedure_leads(history: History) -> list[Finding]:
    leads = []
    for steps, rows in repeated(history.procedures)[:_MAX_PROCEDURES]:
        cause = Cause(Kind.PROCEDURE, shape="\n".join(steps))
        lead_id = digest(NEW_SKILL, cause.shape, length=8)
        rows.sort(key=lambda row: row.at)
        tally = Tally(len(rows), 0, 0, 0)
        pattern, category = wording.pattern_of(cause)
        leads.append(
            Finding(
                id=lead_id,
                skill=NEW_SKILL,
                severity="Low",
                confidence="Possible",
                outcome=str(Result.WORKED_AROUND),
                pattern=pattern,
                category=category,
                summary=wording.summary(cause),
                evidence=wording.evidence(cause, tally),
                proposed_fix=wording.proposed_fix(cause),
                proposed_eval=proposed_eval(lead_id, NEW_SKILL, "", cause),
                sessions=[row.session for row in rows],
                location=None,
                replacement=None,
                status="dismissed" if lead_id in history.dismissed else "open",
                cost=Cost(len(rows), 0, len(rows) * len(steps), 0),
                last_seen=instant(rows[-1].at),
                basis=Basis(skill=Skill(key=NEW_SKILL, name=NEW_SKILL), cause=cause, tally=tally),
            )
        )
    return leads
