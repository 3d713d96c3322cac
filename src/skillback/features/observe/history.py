"""Earlier runs' transitions, from the flat files, since the bus may be other projects' too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skillback.analysis.health_patterns import RECOVERED
from skillback.common.clock import Window, parse_instant
from skillback.common.errors import SkillbackError, reason
from skillback.common.jsonl import read_jsonl
from skillback.features.observe.events import FLAT_FOLDER, Transition
from skillback.features.observe.project import children

if TYPE_CHECKING:
    from skillback.common.errors import Warn

_CONTENT = re.compile(r"(.{1,40}?) → (.{1,40}?): (.*)", re.DOTALL)


def past_transitions(project: Path, window: Window, warn: Warn) -> list[Transition]:
    """Those in the window, each once. It never writes or raises."""
    found = (_transition(record) for record in _records(project / FLAT_FOLDER, warn))
    return list(dict.fromkeys(each for each in found if each and window.holds(each.time)))


def _records(folder: Path, warn: Warn) -> Iterator[dict[str, Any]]:
    try:
        files = [path for path in children(folder) if path.suffix.lower() == ".jsonl"]
    except OSError as error:
        warn(f"cannot read {folder}: {reason(error)}. Its transitions are left out.")
        return
    for path in files:
        try:
            yield from (record for _, record in read_jsonl(path, warn))
        except SkillbackError as error:
            warn(f"{error.message} Its transitions are left out.")


def _transition(record: dict[str, Any]) -> Transition | None:
    """None for the events of the other skills that write to this folder."""
    match record:
        case {
            "source_skill": "feedback-observing",
            "timestamp": str(stamp),
            "target": {"selector": str(subject)},
            "signal": {"direction": direction, "content": str(content)},
        }:
            time, parts = parse_instant(stamp), _CONTENT.fullmatch(content)
            if time and 1970 < time.year < 9999 and parts:
                previous, current, evidence = parts.groups()
                pattern = RECOVERED if direction == "positive" else current
                fingerprint = str(record.get("fingerprint", ""))
                return Transition(subject, pattern, previous, current, evidence, time, fingerprint)
    return None
