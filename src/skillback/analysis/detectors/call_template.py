"""The skill shows a tool call that the tool rejects."""

from __future__ import annotations

import re
from typing import Any

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.model.facts import Line, Proof

_KINDS = (Kind.MISSING_PARAMETER, Kind.UNKNOWN_PARAMETER, Kind.BAD_PARAMETER)


def call_template(incident: Incident, use: Use) -> Evidence | None:
    kind, name, given = incident.problem.kind, incident.problem.subject, incident.call.arguments
    if kind not in _KINDS or not given:
        return None
    tool = incident.call.name.rpartition("__")[2]
    scored = [
        (_likeness(text.text[code.start : code.end], given, tool), text, code)
        for text in use.texts
        for code in text.code
    ]
    score, text, code = max(scored, key=lambda found: found[0], default=(0, None, None))
    if text is None or code is None or score < 3:
        return None
    template = text.text[code.start : code.end]
    found = _parameter(name, template)
    if (kind is Kind.MISSING_PARAMETER) == bool(found):
        return None  # the template is right, and the agent strayed from it
    fix = next((s for s in incident.after if s.worked and s.call.name == incident.call.name), None)
    if found:
        cause = replace(cause_at(incident, use, text, code.start + found.start()), documented=name)
        return Evidence(
            cause, Proof.LIKELY if kind is Kind.UNKNOWN_PARAMETER else Proof.TWO_SESSIONS, fix
        )
    first = min(filter(None, (_parameter(key, template) for key in given)), key=re.Match.start)
    start = code.start + first.start()
    line = text.line_at(start).text
    on_its_own_line = line.lstrip().startswith(first[0])
    indent = line[: len(line) - len(line.lstrip())]
    comma = "," if not on_its_own_line or line.rstrip().endswith(",") else ""
    added = f'{first[1]}{name}{first[1]}{first[2]}"<{name}>"'
    lines: tuple[Line, ...]
    gap = f"\n{indent}" if on_its_own_line else " "
    if (
        on_its_own_line
        and re.search(r"""(?:["'\d]|true|false),?\s*$""", line)
        and line.count('"') % 2 == 0
    ):
        lines = (replace(text.line_at(start), new=f"{line}{gap}{added}{comma}"),)
    else:
        lines = changed_lines(text, [Splice(start, start, f"{added}{comma}{gap}")])
    cause = replace(cause_at(incident, use, text, start), lines=lines, corrected=added)
    return Evidence(cause, Proof.CONFIRMED if fix else Proof.LIKELY, fix)


def _parameter(name: str, template: str) -> re.Match[str] | None:
    pattern = rf"""(?<![^\s{{(,])(["']?){re.escape(name)}\1( ?[:=] ?)(?=\S)"""
    return re.search(pattern, template)


def _likeness(template: str, given: dict[str, Any], tool: str) -> int:
    """A point for each parameter that the template has, each value, and two for the tool's name."""
    keys = [key for key in given if key in template and _parameter(key, template)]
    if not keys or len(keys) < len(given) / 2:
        return 0
    values = [value for value in given.values() if isinstance(value, str) and 2 < len(value) < 80]
    same_values = sum(f'"{value}"' in template or f"'{value}'" in template for value in values)
    names_tool = re.search(rf"(?<![A-Za-z]){re.escape(tool)}\b", template[:200])
    return len(keys) + same_values + 2 * bool(names_tool) if same_values or names_tool else 0
