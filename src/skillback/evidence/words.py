"""The session's own words that are kept with an episode or a use, cut short and without secrets."""

from __future__ import annotations

from collections.abc import Sequence

from skillback.common.text import encodable, shorten
from skillback.model.episodes import Act, Words
from skillback.model.events import OK, SHELL, Call
from skillback.privacy.scrub import scrub_secrets

_CALL, _QUOTE, _TEXT, _SAID, _TARGET = 1200, 300, 1500, 500, 160
_MARGIN = 200  # scrubbed beyond the cut, since half a secret would not be recognised
_BEFORE_THE_QUOTE = 500


def act_of(call: Call) -> Act:
    is_empty = call.outcome is OK and call.tool is SHELL and not call.output.strip()
    return Act(call.name, call.target[: _TARGET + _MARGIN], "empty" if is_empty else call.outcome)


def call_text(call: Call) -> str:
    if call.tool is SHELL:
        return call.target
    given = ", ".join(
        f"{name}={str(value)[:400]!r}" for name, value in (call.arguments or {}).items()
    )
    return f"{call.name} {call.target or given}".strip()


def words(
    *,
    call: str = "",
    quote: str = "",
    text: str = "",
    said: str = "",
    then: str = "",
    trail: Sequence[Act] = (),
) -> Words:
    """Of a long `text`, the part around the `quote` is kept."""
    start = text.find(quote[:60]) - _BEFORE_THE_QUOTE if len(text) > _TEXT else 0
    if start > 0:
        # From its start, so that a secret of several lines is seen whole.
        text = scrub_secrets(text[: start + _TEXT + _MARGIN])
        text = "…" + text[max(text.find(quote[:60]) - _BEFORE_THE_QUOTE, 0) :]
    text = _kept(text, _TEXT)
    # One pass for all, since each costs much the same whatever its length.
    lines = scrub_secrets("\n".join(" ".join(act.target.split()) for act in trail)).split("\n")
    acts = [
        Act(encodable(act.tool), encodable(shorten(line, _TARGET)), str(act.outcome))
        for act, line in zip(trail, lines, strict=False)
    ]
    parts = ((call, _CALL), (quote, _QUOTE), (said, _SAID), (then, _CALL))
    call, quote, said, then = (_kept(part, limit) for part, limit in parts)
    return Words(call, quote, text, said, then, acts)


def _kept(text: str, limit: int) -> str:
    text = text.strip()[: limit + _MARGIN]
    return encodable(shorten(scrub_secrets(text), limit)) if text else ""
