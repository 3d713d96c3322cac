"""One run of `triage`: open a batch, then take it through the gate."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from typing import TYPE_CHECKING, Any

import click
import msgspec

from skillback.cli import approval, output, prompts
from skillback.cli import triage_views as views
from skillback.cli.approval import Delivery
from skillback.cli.inputs import input_name, read_findings
from skillback.cli.scope import ProgressBar
from skillback.common.folders import project_root
from skillback.common.text import count
from skillback.features.triage.batch import (
    Batch,
    Intake,
    Pin,
    backfill,
    open_batch,
    waiting_entries,
)
from skillback.features.triage.destination import Destination, destination
from skillback.index.database import index_copy
from skillback.publish import gh, tokens
from skillback.publish.draft import github_host
from skillback.publish.gate import by_policy
from skillback.publish.policy import filing_gate, load_policy
from skillback.publish.policy_file import Gate

if TYPE_CHECKING:
    from skillback.diagnosis.scope import Scope

_PURPOSE = "triage"


def run(
    scope: Scope,
    *,
    repo: str,
    limit: int,
    fill: bool,
    dry_run: bool,
    findings: str | None,
    token: str | None,
    select: str | None,
    as_json: bool,
) -> None:
    pin = None if token is None else msgspec.convert(tokens.look_up(token, _PURPOSE).context, Pin)
    repo = repo or (pin.repo if pin else "")
    target = destination(repo, output.warn, scope.here)
    with ExitStack() as stack:
        bar = stack.enter_context(ProgressBar())
        warn = cache(bar.warn)  # the queue and the index are each read more than once
        intake = _intake(findings, warn) if findings else None
        if dry_run and not scope.is_demo:
            scope = scope._replace(
                index_copy=stack.enter_context(index_copy(scope.index_path, warn))
            )
        added = []
        if (fill or scope.is_demo) and not pin:
            added = backfill(scope, warn, bar.update, keep=not dry_run)
            verb = "Would queue" if dry_run else "Queued"
            output.say(f"{verb} {count(len(added), 'past session')}.", err=True)
        queued = waiting_entries(scope, warn, added if dry_run else ())
        if not (queued or findings or pin):
            views.empty(target.repo, scope, as_json=as_json, may_backfill=not fill)
            return
        batch = open_batch(
            scope, queued, pin or limit, target.repo, warn, intake=intake, progress=bar.update
        )
    batch.pin.repo = repo
    if dry_run:
        views.dry_run(batch, scope, target.repo, as_json=as_json)
        return
    if token is None:
        delivery = _decide(batch, scope, target, as_json)
    else:
        delivery = _redeem(batch, target, token, select, as_json)
    views.completion(batch, scope, delivery, target.repo, as_json=as_json)


def _intake(source: str, warn: Callable[[str], None]) -> Intake:
    from skillback.diagnosis.second_opinion.intake import accept_findings

    origin, given = input_name(source), read_findings(source)
    return lambda diagnosis, sessions: accept_findings(
        diagnosis, given, warn, origin=origin, sessions=sessions
    )


def _decide(batch: Batch, scope: Scope, target: Destination, as_json: bool) -> Delivery:
    gate = _gate(target)
    _prepare(batch, target.repo, as_json)
    can_ask = prompts.can_ask() and not as_json
    if not as_json:
        views.overview(batch, scope)
    question = f"Mark {count(len(batch.discards), 'session')} as processed?"
    if gate == "proceed" or (batch.discards and can_ask and prompts.confirm(question)):
        batch.record_discards()
    unasked = approval.announce(by_policy(batch.drafts, gate), as_json=as_json)
    batch.note_filed(unasked)
    if gate == "proceed":
        batch.record_outcomes(rest_declined=False)
    delivery = Delivery([])
    context: dict[str, Any] = msgspec.to_builtins(batch.pin)
    if drafts := batch.drafts:
        delivery = approval.deliver(
            drafts,
            purpose=_PURPOSE,
            again="skillback triage",
            as_json=as_json,
            gate="ask" if gate == "ask" else "batch-confirm",
            context=context,
        )
    elif batch.discards and not can_ask:
        delivery.token, delivery.expires = tokens.issue(_PURPOSE, [], context)
    batch.note_filed(delivery.receipts)
    # Until a token comes back the batch stays whole, so an agent can still add lessons to it.
    if not delivery.token:
        batch.record_outcomes(rest_declined=bool(target.repo))
    delivery.receipts[:0] = unasked
    return delivery


def _redeem(
    batch: Batch, target: Destination, token: str, select: str | None, as_json: bool
) -> Delivery:
    drafts = batch.drafts
    offered = len(tokens.look_up(token, _PURPOSE).items)
    if offered > 1 and (select or "all").strip().lower() == "all" and _gate(target) == "ask":
        raise click.UsageError("Your policy asks about each issue, so name them: --select 1,3.")
    try:
        chosen = prompts.positions("all" if select is None else select, offered)
    except click.BadParameter as error:
        raise click.BadParameter(error.message, param_hint="'--select'") from error
    delivery = approval.deliver(
        drafts, purpose=_PURPOSE, again="", token=token, as_json=as_json, chosen=chosen
    )
    batch.note_filed(delivery.receipts)
    batch.record_discards()
    batch.record_outcomes(rest_declined=bool(target.repo))
    return delivery


def _gate(target: Destination) -> Gate:
    policy = load_policy(project_root(os.getcwd()), output.warn)
    if not target.repo:
        return "batch-confirm"
    return filing_gate(policy, is_configured=target.is_configured, warn=output.warn)


def _prepare(batch: Batch, repo: str, as_json: bool) -> None:
    """Whatever would stop the filing stops the command now, before any question."""
    drafts = approval.prepared(batch.drafts, as_json=as_json)
    for lesson, draft in zip(batch.to_file, drafts, strict=True):
        lesson.draft = draft
    if repo and not drafts:
        with suppress(gh.NoGh):
            gh.require_login(github_host())
