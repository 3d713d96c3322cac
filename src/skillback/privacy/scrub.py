"""Removing secrets and private details from text, in linear time.

Every rule reads the original text, and finds that overlap are removed as one. So no rule can
break up a secret before another has seen it. Hooks use this module: it imports nothing heavy.
"""

import re

from skillback.common.errors import SkillbackError
from skillback.privacy.rules import identity, named, placed, private, randomness, tokens
from skillback.privacy.rules.rule import Span

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import TypedDict

    class Redactions(TypedDict):
        category: str
        count: int


# Where finds overlap, the category that comes first here names them.
SECRET_CATEGORIES = tuple(
    dict.fromkeys(
        [rule.category for rule in (*tokens.RULES, *placed.RULES, placed.CARD)]
        + ["named-secret", randomness.CATEGORY]
    )
)
_PRIVATE_CATEGORIES = (
    "path", "email", "host", "ip-address", "mac-address", "domain-term", "custom", "user-name",
)  # fmt: skip
_RANK = {name: rank for rank, name in enumerate(SECRET_CATEGORIES + _PRIVATE_CATEGORIES)}


def scrub_text(
    text: str, extra_terms: "Iterable[str]" = (), extra_patterns: "Iterable[str]" = ()
) -> "tuple[str, list[Redactions]]":
    """The text with `[REDACTED:category]` for all that is secret or private, and the counts.

    `extra_terms` go as whole words in any case. `extra_patterns` are regular expressions; a bad
    one raises SkillbackError.
    """
    patterns = [_compiled(pattern) for pattern in extra_patterns]
    lowered = _lower(text)
    found = [*_secrets(text, lowered), *_private(text, lowered)]
    for term in filter(None, map(str.strip, extra_terms)):
        found += identity.whole_words(_lower(term), lowered, "domain-term")
    for pattern in patterns:
        found += [(*match.span(), "custom") for match in pattern.finditer(text) if match[0]]
    spans = _merged(found)
    categories = [category for _, _, category in spans]
    return _replaced(text, spans, keep_lines=False), [
        {"category": name, "count": categories.count(name)} for name in sorted(set(categories))
    ]


def scrub_secrets(text: str) -> str:
    """The text without its secrets, line for line. Paths, names, emails and hosts stay."""
    return _replaced(text, _merged(_secrets(text, _lower(text))), keep_lines=True)


def secret_categories(text: str) -> list[str]:
    """The kinds of secret that the text holds, sorted. They are safe to show."""
    return sorted({category for _, _, category in _merged(_secrets(text, _lower(text)))})


def _compiled(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise SkillbackError(
            f"the pattern {pattern!r} is not a regular expression: {error}.",
            "Nothing was scrubbed. Fix the pattern, or give plain text as a term.",
        ) from error


def _lower(text: str) -> str:
    """Lower case at the same offsets: İ is the one letter that would become two."""
    return text.replace("İ", "I").lower()


def _secrets(text: str, lowered: str) -> "Iterator[Span]":
    for rule in (*tokens.RULES, *placed.RULES, placed.CARD):
        yield from rule.find(text, lowered)
    yield from named.find(text, lowered)
    yield from randomness.find(text, lowered)


def _private(text: str, lowered: str) -> "Iterator[Span]":
    for rule in private.RULES + private.ADDRESS_RULES:
        yield from rule.find(text, lowered)
    yield from identity.find(text, lowered)


def _merged(found: "Iterable[Span]") -> list[Span]:
    spans: list[Span] = []
    for start, end, category in sorted(found):
        if spans and start < spans[-1][1]:
            first, last, other = spans.pop()
            start, end, category = (
                first,
                max(end, last),
                min(other, category, key=_RANK.__getitem__),
            )
        spans.append((start, end, category))
    return spans


def _replaced(text: str, spans: list[Span], *, keep_lines: bool) -> str:
    parts, done = [], 0
    for start, end, category in spans:
        parts += [text[done:start], f"[REDACTED:{category}]"]
        if keep_lines:
            parts += re.findall("\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]", text[start:end])
        done = end
    return "".join(parts) + text[done:]
