"""The skill gives a word with `*`, `?` or `[` unquoted, which zsh refuses when no file matches."""

from __future__ import annotations

import re

from msgspec.structs import replace

from skillback.analysis.detectors.causes import cause_at
from skillback.analysis.error_texts import LOOKS_AROUND
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.rewrite import Splice, changed_lines
from skillback.model.facts import Proof

_INSTRUCTION = re.compile(r"\W*(?:add|use|pass|run|append|include)\b", re.IGNORECASE)


def unquoted_glob(incident: Incident, use: Use) -> Evidence | None:
    problem = incident.problem
    if problem.kind is not Kind.UNQUOTED_GLOB or problem.command is None:
        return None
    found = incident.matches(use)
    # A pattern for files is meant for the shell; quoting it would not help.
    is_for_files = re.fullmatch(r"[\w./*-]+", problem.subject) and problem.subject[0] != "-"
    if not found or is_for_files or problem.command.program in LOOKS_AROUND:
        return None
    text = found[0].text
    word = found[0].word_for(problem.word)
    if word and re.search(r"[*?\[]", word.raw) and word.raw == word.text:
        places = [(word.start, word.raw)]
    else:
        spans = [code for code in text.code if text.text[code.start : code.end] == problem.subject]
        spans.sort(key=lambda code: not _INSTRUCTION.match(text.line_at(code.start).text))
        places = [(code.start, problem.subject) for code in spans]
    for start, raw in places[:1]:
        quoted = f'"{raw}"' if "$" in raw else f"'{raw}'"
        lines = changed_lines(text, [Splice(start, start + len(raw), quoted)])
        cause = cause_at(incident, use, text, start)
        cause = replace(cause, subject=raw, lines=lines, documented=raw, corrected=quoted)
        return Evidence(cause, Proof.CONFIRMED)
    return None
