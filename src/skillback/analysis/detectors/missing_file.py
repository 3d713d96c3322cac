"""A script or a file that the skill names is not there."""

from __future__ import annotations

import posixpath
import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at, documented_cause, with_rewrite
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.matching import fits, has_placeholder
from skillback.analysis.reads import changed_files, markdown_reads, resolve
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.analysis.shell import base_name
from skillback.analysis.workarounds import corrected_call
from skillback.common.diffs import likeness
from skillback.model.events import Tool
from skillback.model.facts import Proof


def missing_file(incident: Incident, use: Use) -> Evidence | None:
    problem, command = incident.problem, incident.problem.command
    if problem.kind is not Kind.MISSING_FILE or incident.repeat_that_worked():
        return None
    if command is not None and problem.word == command.head:
        return _missing_script(incident, use)
    if command is None or problem.word is not None:
        return _missing_reference(incident, use)
    return None


def _missing_script(incident: Incident, use: Use) -> Evidence | None:
    command, cwd = incident.problem.command, incident.step.cwd
    assert command is not None
    path = command.words[command.head].text
    found = [
        match
        for match in incident.matches(use)
        if fits(given := match.documented.words[match.documented.head].text, path)
        and ("/" in given or "/" not in path)
    ]
    earlier = (ran for step in incident.before if step.worked for ran in step.commands)
    if not found or command.guarded or any(ran.program == command.program for ran in earlier):
        return None
    told = found[0].documented.words[found[0].documented.head]
    cause = replace(
        documented_cause(incident, use, found[0]), subject=told.text, shape=command.program
    )
    fix = corrected_call(incident)
    new_path = fix.command.words[fix.command.head].text if fix else ""
    own = use.inside(new_path, cwd) if fix else None
    if fix and own and told.text.startswith(("/", "~", "$")) and told.text.endswith("/" + own):
        if path != told.text:
            return None  # the agent filled in the wrong folder
        lines = changed_lines(found[0].text, [Splice(told.start, told.end, own)])
        cause = replace(cause, lines=lines, documented=told.raw, corrected=own)
        return Evidence(cause, Proof.TWO_SESSIONS if "$" in path else Proof.CONFIRMED, fix.step)
    if fix and fits(told.text, new_path):
        # The script is where the skill says, and the agent ran it from another folder.
        if has_placeholder(told.text) or not use.inside(new_path, cwd):
            return None
        return Evidence(replace(cause, kind=Kind.RELATIVE_PATH), Proof.TWO_SESSIONS, fix.step)
    if fix:
        return Evidence(with_rewrite(cause, incident, found, fix), Proof.CONFIRMED, fix.step)
    if path.startswith(("/", "~")) and use.inside(path, cwd) == posixpath.normpath(told.text):
        # A path of the project, looked for in the skill's folder, proves nothing.
        in_project = not incident.is_missing(resolve(told.text, cwd)) and told.text.startswith("./")
        return Evidence(cause, Proof.REVIEW if in_project else Proof.CONFIRMED)
    if use.inside(path, cwd):
        return Evidence(cause, Proof.CONFIRMED)
    bases = (cwd, use.row.project, use.folder)
    is_nowhere = all(incident.is_missing(resolve(told.text, base)) for base in bases if base)
    changed_folder = any(ran.program == "cd" for ran in incident.step.commands)
    return Evidence(
        cause, Proof.LIKELY if is_nowhere and not changed_folder else Proof.TWO_SESSIONS
    )


def _are_alike(old: str, new: str) -> bool:
    """Moved or renamed. A shared folder and ending alone make any two paths look alike."""
    first, second = (base_name(path).lower().rpartition(".")[0] for path in (old, new))
    return first in second or second in first or likeness(first, second) > 0.6


def _missing_reference(incident: Incident, use: Use) -> Evidence | None:
    """The skill links to a file of its own that it does not ship."""
    command, cwd = incident.problem.command, incident.step.cwd
    name = use.inside(incident.problem.subject, cwd)
    if not name or "." not in base_name(name) or incident.call.tool is Tool.EDIT:
        return None
    written = (path for step in incident.after for path in changed_files(step.call, step.cwd))
    is_made_on_first_use = any(use.inside(path, "") == name for path in written)
    if command and (command.guarded or command.program in ("ls", "test", "stat", "find")):
        return None
    place = next(
        (
            (text, offset)
            for text in use.texts
            for offset in text.mentions(name)
            if text.text[:offset].endswith(("(", "`", " ", "(./", "`./", "}/"))
        ),
        None,
    )
    if place is None:
        return None
    text, offset = place
    cause = replace(cause_at(incident, use, text, offset), subject=name, shape="", documented=name)
    for step in incident.after:
        for read in markdown_reads(step.call, step.cwd) if step.worked else ():
            other = use.inside(read.path, step.cwd)
            if other is None and read.path.endswith("/" + name):
                return None  # it is a file of the project, and the agent looked in the wrong place
            is_new = other and text.text.count(other) == text.text.count(name) * (other in name)
            if other and is_new and _are_alike(name, other):
                changes = [Splice(at, at + len(name), other) for at in text.mentions(name)]
                cause = replace(cause, lines=changed_lines(text, changes), corrected=other)
                return Evidence(cause, Proof.CONFIRMED, step)
    is_link = text.text[:offset].endswith(("](", "](./", "}/"))
    is_usual = name.startswith(("references/", "reference/", "assets/", "templates/", "examples/"))
    is_usual |= command is not None and command.program in ("source", ".")
    line = cause.lines[0].text.lower()
    is_optional = any(words in line for words in ("if it exists", "if present", "optional"))
    is_optional |= is_made_on_first_use and bool(re.search("creat|save|append|write|record", line))
    is_proven = (is_link or is_usual) and not is_optional
    return Evidence(cause, Proof.LIKELY if is_proven else Proof.REVIEW)
