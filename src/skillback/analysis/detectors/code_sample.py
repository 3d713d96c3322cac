"""The agent's own script fails on a line that it copied from a code sample of the skill."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at, with_preparation
from skillback.analysis.detectors.missing_requirement import is_declared
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.analysis.skill_text import SkillText
from skillback.model.facts import Proof

_GONE = re.compile(
    r"cannot import name '(\w+)'|module '[\w.]+' has no attribute '(\w+)'"
    r"|does not provide an export named '(\w+)'|unexpected keyword argument '(\w+)'"
    r"|: (\w+) (?:is deprecated and )?(?:was|has been) removed"
)


def code_sample(incident: Incident, use: Use) -> Evidence | None:
    problem = incident.problem
    if problem.kind is Kind.MISSING_MODULE:
        return _missing_import(incident, use)
    found = _GONE.search(problem.line) if problem.kind is Kind.CRASH else None
    if found is None:
        return None
    name = "".join(found.groups(""))
    for text in use.texts:
        places = _in_samples(text, name)
        lines = ((at, text.line_at(at).text.strip()) for at in places)
        for at, line in lines:
            if line not in incident.call.target and line not in incident.call.output:
                continue
            cause = replace(
                cause_at(incident, use, text, at), kind=Kind.UNKNOWN_NAME, subject=name, shape=""
            )
            before, _, after = map(re.escape, line.partition(name))
            for step in incident.after:
                new = re.search(rf"{before}(\w+){after}", step.call.target) if before else None
                if step.worked and new and not text.mentions(new[1]):
                    changes = [Splice(place, place + len(name), new[1]) for place in places]
                    edits = changed_lines(text, changes)
                    cause = replace(cause, lines=edits, documented=name, corrected=new[1])
                    return Evidence(cause, Proof.LIKELY, step)
            # Once, it may be this machine's version of the library.
            return Evidence(cause, Proof.TWO_SESSIONS)
    return None


def _missing_import(incident: Incident, use: Use) -> Evidence | None:
    module, command = incident.problem.subject.partition(".")[0], incident.problem.command
    if command is None or command.guarded:
        return None
    for text in use.texts:
        for at in _in_samples(text, module):
            if text.text.endswith(
                ("import ", "from ", "from '", 'from "', "require('", 'require("'), 0, at
            ):
                cause = replace(cause_at(incident, use, text, at), subject=module, shape="")
                proof = Proof.REVIEW if is_declared(use, module) else Proof.TWO_SESSIONS
                return with_preparation(cause, incident, use, proof)
    return None


def _in_samples(text: SkillText, word: str) -> list[int]:
    return [at for at in text.mentions(word) if (code := text.code_at(at)) and code.kind == "block"]
