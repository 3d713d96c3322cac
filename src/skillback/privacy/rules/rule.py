"""A rule: literals that make it worth trying, a pattern, and a test of what the pattern found.

Patterns stay linear by one of two means: a repeat is bounded, or it starts only at the edge of
a run and never gives characters back (`++`). Only single characters repeat that way: before
3.11.5, Python gets a possessive repeat of a group wrong.
"""

import re

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

Span = tuple[int, int, str]
"""Start, end and category of something to remove."""

# The edge of a word, also after the `\n` of quoted JSON and the `%20` of a URL.
EDGE = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-Fa-f]{2}))"


class Rule:
    """Removes the last group that took part in a match of `pattern`, or else the whole match.

    The pattern is compiled and run only for lines of `shortest` characters or more that hold one
    of `hints` (parted by `|`) at least `times` times. A `multiline` rule reads the whole text,
    if a hint is anywhere in it.
    """

    def __init__(
        self,
        category: str,
        hints: str,
        pattern: str,
        accept: "Callable[[str], object] | None" = None,
        *,
        times: int = 1,
        shortest: int = 0,
        multiline: bool = False,
    ) -> None:
        self.category = category
        self.hints = outline(hints.lower()).split("|")
        self.pattern = pattern
        self.accept = accept
        self.times = times
        self.shortest = shortest
        self.multiline = multiline

    def find(self, text: str, outlined: str) -> "Iterator[Span]":
        if not (hints := list(filter(outlined.__contains__, self.hints))):
            return
        for start, end in [(0, len(text))] if self.multiline else self._lines(outlined, hints):
            for match in re.compile(self.pattern).finditer(text, start, end):
                group = match.lastindex or 0
                if self.accept is None or self.accept(match[group]):
                    yield *match.span(group), self.category

    def _lines(self, outlined: str, hints: list[str]) -> set[tuple[int, int]]:
        lines = set()
        for hint in hints:
            end = 0
            while (place := outlined.find(hint, end)) >= 0:
                start = outlined.rfind("\n", 0, place) + 1
                end = outlined.find("\n", place) + 1 or len(outlined)
                if end - start >= self.shortest and outlined.count(hint, place, end) >= self.times:
                    lines.add((start, end))
        return lines


def lower(text: str) -> str:
    """Lower case at the same offsets: İ is the one letter that would become two."""
    return text.replace("İ", "I").lower()


def outline(lowered: str) -> str:
    """What hints are looked for in: every digit is 0, and a continued line is one line."""
    for digit in "123456789":
        lowered = lowered.replace(digit, "0")
    return lowered.replace("\\\n", "  ").replace("\\\r\n", "   ")


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
