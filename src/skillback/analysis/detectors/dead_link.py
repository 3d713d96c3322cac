"""An address that the skill spells out is gone."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.model.facts import Proof

_URL = re.compile(r"""https?://[^\s"'`<>)\]]*[^\s"'`<>)\].,;:]""")
_LOCAL = re.compile(r"https?://(?:localhost|127\.|0\.0\.0\.0|\[::1\])")


def dead_link(incident: Incident, use: Use) -> Evidence | None:
    urls = _URL.findall(incident.call.target[:4000])
    if incident.problem.kind is not Kind.DEAD_LINK or len(urls) != 1 or _LOCAL.match(urls[0]):
        return None
    if incident.repeat_that_worked():
        return None
    url = urls[0]
    for text in use.texts:
        places = [found.start() for found in _URL.finditer(text.text) if found[0] == url]
        if not places:
            continue
        cause = replace(
            cause_at(incident, use, text, places[0]), subject=url, shape="", documented=url
        )
        for step in incident.after:
            for other in _URL.findall(step.call.target[:4000]) if step.worked else ():
                if _is_the_same_page(url, other) and other not in incident.prompt:
                    changes = [Splice(place, place + len(url), other) for place in places]
                    cause = replace(cause, lines=changed_lines(text, changes), corrected=other)
                    return Evidence(cause, Proof.CONFIRMED, step)
        return Evidence(cause, Proof.LIKELY)
    return None


def _is_the_same_page(old: str, new: str) -> bool:
    """Same site and same last name, with no query that could hold a value."""
    before, after = old.rstrip("/").split("/"), new.rstrip("/").split("/")
    same_site = before[2].split(".")[-2:] == after[2].split(".")[-2:]
    same_name = before[-1].partition(".")[0] == after[-1].partition(".")[0]
    return old != new and same_site and same_name and not re.search("[?@#]", new)
