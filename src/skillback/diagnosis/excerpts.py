"""What was said or printed at a signal. It is never stored, so it is read from the transcript."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from skillback.common.text import one_line, shorten
from skillback.diagnosis.scope import Scope
from skillback.hosts.protocol import ReadLog, Source
from skillback.hosts.registry import PACKAGES, host
from skillback.index import queries
from skillback.index.database import read_index
from skillback.model.events import Call, Event, Prompt
from skillback.model.findings import Finding
from skillback.privacy.scrub import scrub_secrets

_MAX_CHARACTERS = 200
_SIGNALS_TRIED = 6


class Excerpt(NamedTuple):
    host: str
    session: str
    call: str  # empty if a person spoke
    text: str  # the line of the error, or the person's words


def excerpts(
    scope: Scope,
    finding: Finding,
    limit: int,
    hosts: Collection[str] = (),
    scrub: Callable[[str], str] = scrub_secrets,
) -> list[Excerpt]:
    """Different quotes from the latest evidence that is still on disk, scrubbed and cut."""
    found: dict[str, Excerpt] = {}
    signals = [item for item in finding.basis.signals if not hosts or item[0] in hosts]
    for name, signal in signals[::-1][:_SIGNALS_TRIED]:
        for event in session_events(scope, name, signal.session):
            if isinstance(event, Call | Prompt) and event.id == signal.id.rstrip("!?"):
                call, text = (_short(scrub(part[:4000])) for part in _quote(event))
                if text:
                    found.setdefault(text, Excerpt(name, signal.session, call, text))
                break
        if len(found) >= limit:
            break
    return list(found.values())


def session_events(scope: Scope, name: str, session: str) -> Iterator[Event]:
    rows = read_index(
        scope.index_path,
        lambda index: queries.sources_of_session(index, name, session),
        lambda _: None,
    )
    for row in rows:
        if row.present and name in PACKAGES:
            try:
                yield from host(name).read(Source(name, row.key, row.path, 0, ""), ReadLog())
            except OSError:
                continue


def _quote(event: Call | Prompt) -> tuple[str, str]:
    from skillback.analysis.errors import explain

    call, text = (
        ("", event.text)
        if isinstance(event, Prompt)
        else (event.target or event.name, explain(event).line)
    )
    return call, text


def _short(text: str) -> str:
    return shorten(one_line(text), _MAX_CHARACTERS)
