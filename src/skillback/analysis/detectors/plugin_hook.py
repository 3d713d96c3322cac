"""A plugin's hook refuses a file that the plugin's skill asks for."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.common.home import slashed
from skillback.model.events import Tool
from skillback.model.facts import Proof


def plugin_hook(incident: Incident, use: Use) -> Evidence | None:
    """A hook is often a guard doing its job, so the call must be one that the skill spells out,
    and must pass once its content is changed."""
    if incident.problem.kind is not Kind.PLUGIN_HOOK or not use.skill.plugin:
        return None
    fix = incident.repeat_that_worked()
    if fix is None or incident.call.tool is Tool.SHELL:
        return None
    text, call = use.text, incident.call
    if call.tool is Tool.EDIT:
        folders = set(slashed(call.target).split("/")[-5:-1])
        places = [
            code.start
            for code in text.code
            if code.kind == "span"
            and len(folders & set(text.text[code.start : code.end].split("/"))) >= 2
        ]
        places.sort(key=lambda at: not re.search(r"(?i)write|save|create", text.line_at(at).text))
    else:
        places = text.mentions(call.name)
    if not places:
        return None
    cause = replace(cause_at(incident, use, text, places[0]), in_text=False)
    return Evidence(cause, Proof.TWO_SESSIONS, fix)
