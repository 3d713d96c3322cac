"""A rule: literals that make it worth trying, a pattern, and a test of what the pattern found.

Patterns stay linear by one of two means: a repeat is bounded, or it starts only at the edge of
a run and never gives characters back (`++`).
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

    It is tried only on a text that holds one of `hints` (lower case, parted by `|`).
    """

    def __init__(
        self,
        category: str,
        hints: str,
        pattern: str,
        accept: "Callable[[str], object] | None" = None,
    ) -> None:
        self.category = category
        self.hints = hints.split("|")
        self.pattern = pattern
        self.accept = accept

    def find(self, text: str, lowered: str) -> "Iterator[Span]":
        if not any(map(lowered.__contains__, self.hints)):
            return
        for match in re.finditer(self.pattern, text):
            group = match.lastindex or 0
            if self.accept is None or self.accept(match[group]):
                yield *match.span(group), self.category


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))
