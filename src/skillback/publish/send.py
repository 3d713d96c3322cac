"""Sending drafts: look for an earlier report first, and never make the same one twice."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from skillback.common.errors import SkillbackError
from skillback.common.locks import FileLock
from skillback.publish import gh, outbox
from skillback.publish.draft import MARKER, Draft, Earlier, marks_in, prefilled_link
from skillback.publish.outbox import Record

PAUSE_SECONDS = 1.0  # between writes, as GitHub asks
_NEWEST = 200
_MOST_FOUND = 1000  # where GitHub's search stops
_FIELDS = "number,url,state,body"

Issues = list[dict[str, Any]]


class Receipt(Struct, frozen=True):
    draft: Draft
    url: str
    label_missing: bool = False
    already_there: bool = False  # from an earlier attempt, so nothing was sent now

    @property
    def is_comment(self) -> bool:
        return "#issuecomment" in self.url or self.draft.earlier is not None

    def to_json(self) -> dict[str, Any]:
        return {"url": self.url, "title": self.draft.title, "comment": self.is_comment}


def prepare(drafts: Sequence[Draft]) -> list[Draft]:
    """The drafts, each knowing of any earlier report. This only reads, and sends no draft's text.

    It fails without `gh`, a login or a repository that takes issues, so call it before asking.
    """
    records = outbox.records()
    for host in dict.fromkeys(draft.host for draft in drafts):
        gh.require_login(host)
    issues = {place: _marked_issues(place) for place in dict.fromkeys(d.place for d in drafts)}
    prepared = []
    for draft in drafts:
        last = _last_record(draft, records)
        url = _arrival(last, issues[draft.place]) if last and last.state == "sending" else ""
        earlier = None if url else _earlier(draft, issues[draft.place])
        prepared.append(replace(draft, earlier=earlier, arrived=url, records_seen=len(records)))
    return prepared


def send(drafts: Sequence[Draft], approved_by: str) -> Iterator[Receipt]:
    """Send prepared, approved drafts in order. A failure keeps the rest, and is not retried."""
    wrote = False
    for position, draft in enumerate(drafts):
        if not draft.is_prepared:
            raise ValueError("a draft must be prepared before it is sent")
        if wrote and not draft.arrived:
            time.sleep(PAUSE_SECONDS)
        try:
            with FileLock(os.path.join(outbox.folder(), "send.lock"), 300, private=True):
                receipt = _send_one(draft, approved_by)
        except SkillbackError as error:
            raise kept(drafts[position:], error) from error
        wrote = wrote or not receipt.already_there
        outbox.drop(draft)
        yield receipt


def kept(drafts: Sequence[Draft], error: SkillbackError) -> SkillbackError:
    """Keep the drafts, and return the error with where they are and how to file them by hand."""
    lines = [error.way_out] if error.way_out else []
    for draft in drafts:
        with suppress(SkillbackError):  # a full disk must not hide the first error
            lines.append(f"The draft is kept in {outbox.keep(draft)}")
        if isinstance(error, gh.NoGh):
            link, has_body = prefilled_link(draft)
            rest = "" if has_body else ", and paste the body, which is too long for a link"
            lines += [f"To file it yourself, open this{rest}:", link]
    return type(error)(error.message, "\n".join(lines))


def _send_one(draft: Draft, approved_by: str) -> Receipt:
    records = outbox.records()
    last = _last_record(draft, records)
    if last and draft.arrived:
        if last.state == "sending":
            outbox.record_end(last, "sent", draft.arrived)
        return Receipt(draft, draft.arrived, already_there=True)
    meanwhile = _last_record(draft, records[draft.records_seen :])
    if meanwhile and meanwhile.state == "sent":
        return Receipt(draft, meanwhile.url, already_there=True)
    if meanwhile and meanwhile.state == "sending":
        raise SkillbackError(
            "another run has just tried to send the same report.", "Run the command again."
        )
    attempt = outbox.record_attempt(draft, approved_by)
    try:
        url, label_missing = gh.write(draft)
    except (gh.Refused, gh.NoGh):
        outbox.record_end(attempt, "refused")
        raise
    except SkillbackError as error:
        url, label_missing = _after_no_answer(attempt, error), False
    outbox.record_end(attempt, "sent", url)
    return Receipt(draft, url, label_missing)


def _after_no_answer(attempt: Record, error: SkillbackError) -> str:
    with suppress(SkillbackError):
        issues = [] if attempt.comment_on else _newest(attempt.place)
        if url := _arrival(attempt, issues):
            return url
    raise SkillbackError(
        error.message,
        "It may still arrive. Run the command again later: it looks first, and never files twice.",
    ) from error


def _last_record(draft: Draft, records: Sequence[Record]) -> Record | None:
    return next((record for record in reversed(records) if record.is_for(draft)), None)


def _arrival(attempt: Record, issues: Issues) -> str:
    posts = gh.comments(attempt.place, attempt.comment_on) if attempt.comment_on else issues
    same = (post for post in posts if outbox.body_hash(post.get("body") or "") == attempt.body)
    return next((str(post.get("url") or "") for post in same), "")


def _newest(place: str) -> Issues:
    return gh.list_issues(place, _FIELDS, _NEWEST, "--state=all")


def _marked_issues(place: str) -> Issues:
    # The search index lags, so it only stands in for the older issues.
    issues = _newest(place)
    if len(issues) >= _NEWEST:
        search = f'--search="{MARKER}" in:body'
        issues += gh.list_issues(place, _FIELDS, _MOST_FOUND, "--state=all", search)
    return issues


def _earlier(draft: Draft, issues: Issues) -> Earlier | None:
    reports = [
        Earlier(issue["number"], issue["url"], str(issue.get("state")).upper() == "OPEN")
        for issue in issues
        if marks_in(issue.get("body") or "").intersection(draft.marks)
    ]
    return min(reports, key=lambda report: (not report.is_open, report.number), default=None)
