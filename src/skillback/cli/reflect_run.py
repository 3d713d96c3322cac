"""One run of `reflect`: choose what to review, then show, save or send it."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

import click
from click.core import ParameterSource

from skillback.cli import approval, prompts, reflect_views
from skillback.cli.hints import in_same_scope, same_scope_flags
from skillback.cli.inputs import input_name, read_findings
from skillback.cli.output import Styled, hint, paragraph, print_json, say, warn
from skillback.cli.scope import diagnosis_of
from skillback.common import config as settings
from skillback.common.clock import parse_window, rfc3339
from skillback.common.config import Config
from skillback.common.errors import SkillbackError
from skillback.common.text import count, listing
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.scope import Scope
from skillback.diagnosis.second_opinion import intake
from skillback.features.reflect import documents, eval_files, evidence, saving, subjects
from skillback.features.reflect.choosing import Choice, choose
from skillback.features.reflect.pending import ended_before, settle
from skillback.features.reflect.review import STRICT, Review, review_of
from skillback.publish.draft import parse_repo


@dataclass
class Request:
    skill: str | None
    session: str | None
    detail: str
    keep: tuple[str, ...]
    save: bool
    save_evals: bool
    send: bool
    repo: str
    token: str | None
    evidence: bool
    excerpts: bool
    findings: str | None
    pending: bool
    selection: str | None
    as_json: bool

    def __post_init__(self) -> None:
        self.send |= self.token is not None
        self.evidence |= self.excerpts
        self.pending |= self.selection is not None

    @property
    def mode(self) -> str:
        return "remote" if self.send else "artifact" if self.save or self.save_evals else "analysis"


def run(request: Request, scope: Scope) -> int:
    config = settings.load(scope.here, warn)
    _check(request, scope, config)
    quoting = evidence.calling_host(scope) if request.excerpts else ""
    diagnosis = _diagnosis(request, scope)
    handed_in: list[str] | None = None
    if request.findings is not None:
        handed_in = _take_findings(request, diagnosis, config)
        diagnosis = diagnosis_of(diagnosis.scope)
    choice = choose(
        diagnosis,
        config,
        skill=request.skill,
        approved=click.get_current_context().meta.get("approved"),
        pending=request.pending,
        selection=request.selection,
        handed_in=handed_in,
    )
    reviews = _reviews(request, choice, diagnosis, config)
    is_quiet = request.as_json or request.evidence
    reflect_views.print_notice(reviews, choice.evidence, request.mode, err=is_quiet)
    result = _as_json(request, reviews)
    if request.evidence:
        result = evidence.for_agent(reviews, diagnosis.scope, config, quoting)
    elif not is_quiet:
        _print(request, choice, reviews, diagnosis.scope)
    with_findings = [review for review in reviews if review.findings]
    result |= _deliver(request, with_findings, diagnosis.scope, config)
    if choice.pending:
        result["pending"] = choice.pending.to_json()
    if is_quiet:
        print_json(result)
    elif choice.pending and request.mode == "analysis":
        reflect_views.print_pending(choice.pending, reviews)
    if invalid := choice.pending and choice.pending.invalid:
        warn(f"{count(invalid, 'pending review')} skipped: damaged, changed or still running.")
    for path in choice.pending.damaged if choice.pending else ():
        warn(f"{path} is not a marker of a pending review. Restore it, or delete it.")
    return int(bool(invalid))


def _check(request: Request, scope: Scope, config: Config) -> None:
    if request.evidence and request.mode != "analysis":
        raise click.UsageError("--evidence and --excerpts are never saved or sent.")
    if request.detail != STRICT and not request.skill:
        raise click.UsageError(f"--detail {request.detail} needs the name of a skill of yours.")
    if request.pending and not scope.home.is_own:
        raise click.UsageError("Pending reviews are of your own home only.")
    if request.repo and not request.send:
        raise click.UsageError("--repo goes with --send.")
    if request.send and request.detail != STRICT:
        raise SkillbackError(f"{request.detail} detail is never sent.", "Leave out --detail.")
    if request.send and scope.is_demo:
        raise SkillbackError(
            "the demo's findings are invented, so they are not sent.",
            "Leave out --send to see the review.",
        )
    if request.send and config.text("reflect.destination") == "local":
        raise SkillbackError(
            f"{config.origins['reflect.destination']} keeps reviews local.", "Use --save."
        )


def _diagnosis(request: Request, scope: Scope) -> Diagnosis:
    source = click.get_current_context().get_parameter_source("since")
    may_be_older = request.session or (request.pending and ended_before(scope.window))
    if may_be_older and source is ParameterSource.DEFAULT:
        scope = scope._replace(window=parse_window("all", scope.window.now))
    diagnosis = diagnosis_of(scope)
    if not request.session:
        return diagnosis
    return diagnosis_of(
        scope._replace(session=subjects.whole_session_id(diagnosis, request.session))
    )


def _take_findings(request: Request, diagnosis: Diagnosis, config: Config) -> list[str]:
    source = str(request.findings)
    origin, given = input_name(source), read_findings(source)
    for said in given:
        subjects.refuse_excluded(said.skill, config)
    kept = intake.accept_findings(diagnosis, given, warn, origin=origin)
    where = in_same_scope("`skillback show SKILL` lists them.")
    say(f"Kept {count(len(kept), 'finding')}. {where}", err=True)
    return [finding.id for finding in kept]


def _reviews(
    request: Request, choice: Choice, diagnosis: Diagnosis, config: Config
) -> list[Review]:
    if request.repo and sum(bool(subject.findings) for subject in choice.subjects) > 1:
        raise click.UsageError("--repo is for one skill. Name it.")
    may_ask = prompts.can_ask() and not request.as_json and request.token is None
    reviews = []
    for subject in choice.subjects:
        repo, keep = request.repo or None, list(request.keep)
        if may_ask and request.send and subject.findings:
            repo = repo or subject.provenance.trusted_repo or _ask_for_repo(subject)
        review = review_of(
            subject, diagnosis, config, detail=request.detail, accepted=keep, repo=repo
        )
        if may_ask and request.mode != "analysis" and review.withheld:
            names = [f"{word}  (now {shown})" for word, shown in review.withheld.items()]
            question = f"These words are left out for {review.name}. Let any in?"
            keep += [list(review.withheld)[at] for at in prompts.select(question, names)]
            review = review_of(
                subject, diagnosis, config, detail=request.detail, accepted=keep, repo=repo
            )
        reviews.append(review)
    return reviews


def _ask_for_repo(subject: subjects.Subject) -> str | None:
    guess = f" (perhaps {subject.provenance.repo})" if subject.provenance.repo else ""
    question = f"Which repository is {subject.skill.name} from{guess}? OWNER/NAME, or nothing"
    typed = prompts.ask(question)
    return parse_repo(typed) if typed else None


def _as_json(request: Request, reviews: list[Review]) -> dict[str, Any]:
    local = request.detail != STRICT
    return {
        "mode": request.mode,
        "skills": [review.to_json() for review in reviews],
        "findings": [found.to_json(local=local) for r in reviews for found in r.findings],
    }


def _print(request: Request, choice: Choice, reviews: list[Review], scope: Scope) -> None:
    for review in reviews:
        if not (request.send and review.findings):  # the gate shows the exact text
            reflect_views.print_review(review, scope, is_preview=request.mode == "artifact")
    if reviews or request.findings is not None or request.token is not None:
        return
    say()
    if choice.pending:
        if not choice.pending.entries:
            say("No review is pending.")
        return
    own = f" Your own ({listing(choice.own)}) are reviewed only by name." if choice.own else ""
    if not choice.has_sessions:
        more = in_same_scope("`skillback report` says more.")
        paragraph(f"No session to review, {scope.window.label}. {more}")
        return
    paragraph(f"That session used no skill that came from someone else.{own}")
    hint(f"To review one skill in all its sessions:  skillback reflect SKILL{same_scope_flags()}")


def _deliver(
    request: Request, reviews: list[Review], scope: Scope, config: Config
) -> dict[str, Any]:
    if request.mode == "analysis":
        return {}
    result: dict[str, Any] = {"saved": []}
    if not reviews and request.token is None:
        say("There is no finding, so nothing was saved or sent.", err=True)
        return result
    for review in reviews:
        review.refuse_secrets()
    sendable = _sendable(reviews) if request.send else []
    drafts = list(map(documents.issue, sendable))
    for review in reviews:
        paths = [saving.save_artifact(review, config, scope.window.now)] if request.save else []
        paths += eval_files.save_evals(review, config) if request.save_evals else []
        shown = [_shown(path, scope) for path in paths]
        result["saved"] += shown
        for path in shown:
            say(Styled("Saved: ", "green"), path, err=request.as_json)
    delivered = reviews if request.save else []
    if request.send:
        delivery = approval.deliver(
            drafts,
            purpose="reflect",
            again="skillback reflect",
            token=request.token,
            as_json=request.as_json,
            context=_context(sendable, scope),
        )
        urls = {receipt.draft.covers: receipt.url for receipt in delivery.receipts}
        delivered = []
        for review, draft in zip(sendable, drafts, strict=True):
            if draft.covers in urls:
                saving.record_sending(review, urls[draft.covers], config)
                delivered.append(review)
        result |= delivery.to_json()
    if scope.home.is_own:
        settle(delivered)
    return result


def _sendable(reviews: list[Review]) -> list[Review]:
    if unknown := [review.name for review in reviews if review.repo is None]:
        problem = f"no record says for certain which repository {listing(unknown)} came from."
        way_out = "Nothing was sent for it. Give the skill and --repo OWNER/NAME, or use --save."
        if len(unknown) == len(reviews):
            raise SkillbackError(problem, way_out)
        warn(f"{problem} {way_out}")
    return [review for review in reviews if review.repo]


def _context(reviews: list[Review], scope: Scope) -> dict[str, Any]:
    """What it takes to build the same drafts again."""
    given = click.get_current_context().params
    flags = {name: given[name] for name in ("since", "hosts", "project", "repo", "keep")}
    flags["home"] = None if scope.home.is_own else scope.home.path
    flags["now"] = rfc3339(given["now"], millis=True) if given["now"] else None
    flags |= {"session": scope.session, "since": given["since"] if scope.window.start else "all"}
    return {
        "flags": {name: value for name, value in flags.items() if value},
        "findings": [found.id for review in reviews for found in review.findings],
    }


def _shown(path: str, scope: Scope) -> str:
    """Relative where it can be, since strict output holds no path of this machine."""
    try:
        return os.path.relpath(path)
    except ValueError:  # on another drive
        return scope.home.shorten(path)
