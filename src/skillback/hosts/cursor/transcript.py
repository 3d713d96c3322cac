"""A Cursor transcript as events. It has no ids or results, and at best a time for each prompt."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from itertools import chain, pairwise
from typing import Any

from msgspec import Struct, structs

from skillback.common.home import slashed
from skillback.hosts import replay
from skillback.hosts.cursor.calls import tool_and_target
from skillback.hosts.dialect import fields, text
from skillback.hosts.lines import read_records
from skillback.hosts.protocol import ReadLog, Source
from skillback.model.events import (
    Call,
    Event,
    Interrupt,
    Load,
    Outcome,
    Prompt,
    Reply,
    Thread,
    Tool,
    Trigger,
    Voice,
)
from skillback.model.hook_event import PROMPT

_SKILL = re.compile(
    r"^Skill Name: *+(.*\S)\s*\nPath: *+(.*\S)\s*$(?:\nSKILL\.md content:\n)?", re.MULTILINE
)
_TIME = re.compile(
    r"<timestamp>\w+, (\w{3})\w* (\d+), (\d{4}), (\d+):(\d\d)\s([AP])M"
    r" \(UTC(?:([+-])(\d+):?(\d*))?\)"
)
_MONTHS = "JanFebMarAprMayJunJulAugSepOctNovDec"
# Cursor puts these in <user_query> itself.
_COMMAND = re.compile(
    r"^--- Cursor Command: (\S+?)(?:\.md)? ---\n(.*?)(?:^--- End Command ---|\Z)",
    re.DOTALL | re.MULTILINE,
)
_NOT_TYPED = (
    "The above subagent result is already visible",
    "Execute the selected diff-tab",
    "Implement the plan as specified",
    "Briefly inform the user about the task result",
    "The beginning of the above subagent result",
    "Perform any necessary follow-up actions",
    "Your previous response was interrupted",
)


class _Block(Struct):
    type: str = ""
    text: str = ""
    name: str = ""
    input: Any = None


class _Message(Struct):
    content: str | list[_Block] = ""


class _Line(Struct):
    role: str = ""
    message: _Message | None = None
    type: str = ""
    status: str = ""


def read_transcript(source: Source, log: ReadLog) -> Iterator[Event]:
    rows = replay.read_rows(source, log)
    session, _, agent = source.key.partition("/")
    if source.path == source.journal:
        return replay.or_journal([], rows, session)
    start = rows[0].at if rows else os.stat(source.path).st_mtime
    # Times and the project come from the whole file. Two passes spare us holding its texts.
    found = _events(source, start, log)
    timed = [_without_text(event) for event in found if isinstance(event, Prompt | Load | Call)]
    replay.fill_in([event for event in timed if isinstance(event, Call)], rows)
    if rows:
        _set_prompt_times(timed, [row.at for row in rows if row.event == PROMPT])
    for earlier, later in pairwise(timed):
        later.at = max(earlier.at, later.at)
    paths = [event.target if isinstance(event, Call) else "" for event in timed]
    paths += [event.folder for event in timed if isinstance(event, Load)]
    cwd = replay.first(rows, "cwd") or _project_among(paths, source.path)
    thread = Thread(session, timed[0].at if timed else start, agent, cwd)
    events = _completed(_events(source, start, ReadLog()), iter(timed))
    return replay.or_journal(chain([thread], events), rows, source.key)


def _without_text(event: Prompt | Load | Call) -> Prompt | Load | Call:
    return event if isinstance(event, Call) else structs.replace(event, text="")


def _completed(events: Iterator[Event], timed: Iterator[Prompt | Load | Call]) -> Iterator[Event]:
    for event in events:
        if not isinstance(event, Prompt | Load | Call):
            yield event
        elif (known := next(timed, None)) is None or known.id != event.id:
            return  # the file has changed meanwhile, so the next scan reads it again
        else:
            yield known if isinstance(known, Call) else structs.replace(event, at=known.at)


def _events(source: Source, at: float, log: ReadLog) -> Iterator[Event]:
    for number, line in enumerate(read_records(source.path, _Line, log)):
        log.recognised += bool(line.message) or line.type == "turn_ended"
        if line.type == "turn_ended" and line.status == "aborted":
            yield Interrupt()
        content = line.message.content if line.message else []
        blocks = [_Block("text", content)] if isinstance(content, str) else content
        words = "\n".join(block.text for block in blocks if block.type == "text")
        if line.role == "user":
            at = _time(words) or at
            if "/" not in source.key:  # a subagent's task is no prompt
                yield from _prompt(f"{source.key}:{number}", at, words)
        elif line.role == "assistant":
            if words:
                yield Reply(words)
            for index, block in enumerate(blocks):
                if block.type == "tool_use":
                    yield _call(f"{source.key}:{number}:{index}", at, block)


def _prompt(identity: str, at: float, words: str) -> Iterator[Event]:
    # A skill's text may quote any tag, so its block ends at the last closing one.
    before, opening, rest = words.partition("<manually_attached_skills>")
    attached = ""
    if opening and "<user_query>" not in before:
        attached, _, words = rest.rpartition("</manually_attached_skills>")
    commands = _COMMAND.findall(words) if "<cursor_commands>" in words else []
    words = words.rpartition("</cursor_commands>")[2] if commands else words
    _, tagged, query = words.partition("<user_query>")
    query = (query.rpartition("</user_query>")[0] if tagged else words).strip()
    is_named = bool(attached or commands)
    if not is_named and (query.startswith(_NOT_TYPED) or (not tagged and query.startswith("<"))):
        return
    yield Prompt(identity, at, query, Voice.COMMAND if is_named else Voice.TYPED)
    for name, prompt in commands:
        yield Load(f"{identity}:{name}", at, name, Trigger.USER, text=prompt, is_command=True)
    skills = list(_SKILL.finditer(attached))
    for index, found in enumerate(skills):
        # What divides several bodies is not documented, so only a lone one is taken as the text.
        body = attached[found.end() :].strip() if len(skills) == 1 else ""
        folder = slashed(found[2]).rpartition("/")[0]
        yield Load(f"{identity}:{index}", at, found[1], Trigger.USER, folder, body or None)


def _call(identity: str, at: float, block: _Block) -> Call:
    arguments = fields({"input": block.input}, "input")
    tool, target = tool_and_target(block.name, arguments)
    # Until the journal says how a command ended, it must not pass for one that worked.
    unknown = tool == "shell" and not (target.startswith("cat ") and "SKILL.md" in target)
    call = Call(
        identity, at, block.name, Tool(tool), target, Outcome.ABORTED if unknown else Outcome.OK
    )
    call.cwd = text(arguments, "working_directory")
    call.partial = tool == "read" and arguments.get("offset") not in (None, 0, 1)
    return call


def _time(words: str) -> float | None:
    if not (found := _TIME.search(words)):
        return None
    month, day, year, hour, minute, half, sign, zone_hours, zone_minutes = found.groups()
    try:
        offset = timedelta(hours=int(zone_hours or 0), minutes=int(zone_minutes or 0))
        hours = int(hour) % 12 + (12 if half == "P" else 0)
        zone = timezone(-offset if sign == "-" else offset)
        date = (int(year), _MONTHS.index(month) // 3 + 1, int(day))
        return datetime(*date, hours, int(minute), tzinfo=zone).timestamp()
    except (ValueError, OverflowError):
        return None


def _set_prompt_times(timed: list[Prompt | Load | Call], times: list[float]) -> None:
    """The journal's times are exact. They fit only if it has seen every prompt."""
    prompts = [event for event in timed if isinstance(event, Prompt)]
    if len(prompts) == len(times):
        for prompt, at in zip(prompts, times, strict=True):
            prompt.at = at


def _project_among(paths: list[str], transcript: str) -> str:
    """The transcript's folder is named after the project, lossily. Find a path that fits it."""
    wanted = _letters(slashed(transcript).rpartition("/agent-transcripts/")[0].rpartition("/")[2])
    for path in paths:
        parts = slashed(path[:500]).split("/")
        for end in range(2, len(parts) + 1):
            if wanted and _letters(folder := "/".join(parts[:end])) == wanted:
                return folder
    return ""


def _letters(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())
