"""Searching what a call printed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from skillback.common.text import printable
from skillback.evidence import error_texts as texts
from skillback.model.episodes import Kind

EDGE_CHARACTERS = 6000
_MAX_LINE = 400
_MAX_LINES_PER_CLUE = 8
_FINDINGS = (
    r"\b[1-9]\d* (?:problems?|issues?|violations?|findings?|errors|vulnerabilit)"
    r'|"(?:findings|violations|issues)": *\[|^\S+:\d+:\d+:? |\bconflict|^ +--> \S+:\d+'
    r"|validation failed|failed validation|\berror ts\d"
    r"|^(?:\W{0,4}(?:error|warn|fail)\w*\W{1,4}[\w/.-]{1,200}\.\w+:.*(?:\n|$)){2}"
)

compiled = cache(re.compile)


class Hit(NamedTuple):
    kind: Kind
    subject: str
    line: str


def edges(text: str) -> str:
    """The start and end of an output, which is where errors are."""
    if len(text) <= 2 * EDGE_CHARACTERS + _MAX_LINE:
        return text
    # A command that never ran may stand between two that printed much.
    found = text.find("command not found", EDGE_CHARACTERS, -EDGE_CHARACTERS)
    start = text.rfind("\n", found - 100, found) + 1 if found > 0 else 0
    between = text[start : start + _MAX_LINE - 2].rpartition("\n")[0] if start else ""
    return f"{text[:EDGE_CHARACTERS]}\n{between}\n{text[-EDGE_CHARACTERS:]}"


class Output:
    def __init__(self, text: str) -> None:
        text = edges(text)
        self.text = printable(text) if "\x1b" in text or "\r" in text else text
        self.lower = self.text.replace("İ", "I").lower()

    def lines_with(self, clue: str) -> Iterator[str]:
        position = 0
        for _ in range(_MAX_LINES_PER_CLUE):
            if (found := self.lower.find(clue, position)) < 0:
                return
            start = self.text.rfind("\n", 0, found) + 1
            end = self.text.find("\n", found)
            position = len(self.text) if end < 0 else end
            if position - start <= _MAX_LINE or found - start < _MAX_LINE // 2:
                yield self.text[start : min(position, start + _MAX_LINE)]

    def line_after(self, line: str) -> str:
        return self.text.partition(line + "\n")[2][:_MAX_LINE].partition("\n")[0].strip()

    def hits(self, rules: Iterable[texts.Rule]) -> Iterator[Hit]:
        for rule in rules:
            if rule.clue in self.lower:
                for line in self.lines_with(rule.clue):
                    if found := compiled(rule.pattern).search(line):
                        subject = (found[1] or "") if found.re.groups else rule.condition
                        subject = subject.rstrip(".") if rule.kind is Kind.NAME else str(subject)
                        yield Hit(rule.kind, subject, line.strip())

    def first(self, rules: Iterable[texts.Rule]) -> Hit | None:
        return next(self.hits(rules), None)

    def complaint(self) -> str:
        """The first line in which a program says that it failed."""
        lines = (
            line for clue in ("error", "fatal", "graphql", "gh: ") for line in self.lines_with(clue)
        )
        said = filter(compiled(texts.COMPLAINS).match, lines)
        return min(said, key=self.text.find, default="").strip()

    def telling_line(self) -> str:
        lines = [line.strip()[:_MAX_LINE] for line in self.text.split("\n") if line.strip()]
        alarming = filter(compiled(texts.SOUNDS_WRONG).search, lines)
        line = self.complaint() or next(alarming, lines[-1] if lines else "")
        return f"{line} {self.line_after(line)}".strip() if line.endswith(":") else line

    def is_a_report(self) -> bool:
        """Whether a check got as far as its results."""
        is_listed = compiled(_FINDINGS, re.MULTILINE).search(self.lower)
        return bool(is_listed or self.first(texts.TEST_RESULTS))
