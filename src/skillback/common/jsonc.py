"""Small edits to JSON with comments that leave every other byte as it was."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

Place = Sequence[str | int]

# A string is matched too, to be kept. An open one or an open comment ends the match, for speed.
_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_STRING_OR_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/)|/\*(?s:.*)")
_STRING_OR_LAST_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_BETWEEN = re.compile(r"[\s,:]*")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_decode_at = json.JSONDecoder().raw_decode


class _Item(NamedTuple):
    key: str | int
    start: int  # of the key, if there is one
    value: int
    end: int


def parse(text: str) -> Any:
    """Raises ValueError. A trailing comma is an error, as it is for the hosts."""
    return json.loads(_without_comments(text))


def parse_leniently(text: str) -> Any:
    """For a file that we only read: some hosts allow a trailing comma. Raises ValueError."""
    return json.loads(_STRING_OR_LAST_COMMA.sub(lambda m: m[1] or " ", _without_comments(text)))


def put(text: str, place: Place, key: str | None, value: object) -> str:
    """Add a member to the object at `place`, or with no key an item to the list there."""
    bare = _without_comments(text)
    holder = _find(bare, place)
    items = _items(bare, holder.value)
    label = "" if key is None else f"{json.dumps(key)}: "
    close = holder.end - 1
    if items and "\n" not in text[holder.value : close]:
        end = items[-1].end
        return f"{text[:end]}, {label}{json.dumps(value)}{text[end:]}"
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[1] if (found := _INDENT.search(bare)) else "  "
    outer = _indent_at(text, holder.value)
    inner = _indent_at(text, items[-1].start) if items else outer + step
    added = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + inner)
    last = len(text[:close].rstrip())  # after any comment that follows the last item
    gap = text[last:close] if items or "\n" in text[last:close] else newline + outer
    end = items[-1].end if items else last
    return f"{text[:end]}{',' if items else ''}{text[end:last]}{added}{gap}{text[close:]}"


def append(text: str, place: Sequence[str], value: object) -> str:
    """Add to the list at `place`, making what leads to it. Raises ValueError if it is no list."""
    holder = parse(text)
    for depth, key in enumerate(place):
        if not isinstance(holder, dict):
            raise ValueError(f"{'.'.join(place[:depth]) or 'the top level'} is not an object")
        if key not in holder:
            nested: object = [value]
            for inner in reversed(place[depth + 1 :]):
                nested = {inner: nested}
            return put(text, place[:depth], key, nested)
        holder = holder[key]
    if not isinstance(holder, list):
        raise ValueError(f"{'.'.join(place)} is not a list")
    return put(text, place, None, value)


def remove(text: str, place: Place) -> str:
    """Take out the member or item at `place`, with its comma. Comments around it stay."""
    bare = _without_comments(text)
    holder, item = _find(bare, place[:-1]), _find(bare, place)
    items = _items(bare, holder.value)
    before, after = text[: item.start], text[item.end :]
    if item != items[-1]:
        comma = bare.index(",", item.end) - item.end
        after = after[:comma] + after[comma + 1 :]
    elif len(items) > 1:
        comma = bare.rindex(",", 0, item.start)
        before = before[:comma] + before[comma + 1 :]
    elif not (text[holder.value + 1 : item.start] + text[item.end : holder.end - 1]).strip():
        return text[: holder.value + 1] + text[holder.end - 1 :]
    kept = before.rstrip()
    # The line break before the item may be what ends a comment.
    can_join = "\n" not in before[len(kept) :] or after.lstrip(" \t").startswith(("\r", "\n"))
    return (kept if can_join else before) + after


def is_blank(text: str, place: Place) -> bool:
    """Whether `place` holds a list or an object with nothing in it, not even a comment."""
    item = _find(_without_comments(text), place)
    return text[item.value] in "[{" and not text[item.value + 1 : item.end - 1].strip()


def _without_comments(text: str) -> str:
    """Spaces take their place, so that offsets and line numbers hold."""
    return _STRING_OR_COMMENT.sub(
        lambda match: re.sub(r"[^\n]", " ", match[0]) if match[1] else match[0], text
    )


def _find(bare: str, place: Place) -> _Item:
    start = len(bare) - len(bare.lstrip())
    item = _Item("", start, start, len(bare.rstrip()))
    for key in place:
        item = [inner for inner in _items(bare, item.value) if inner.key == key][-1]
    return item


def _items(bare: str, opening: int) -> list[_Item]:
    items: list[_Item] = []
    end = opening + 1
    while bare[start := _skip(bare, end)] not in "]}":
        key, value = len(items), start
        if bare[opening] == "{":
            key, after_key = _decode_at(bare, start)
            value = _skip(bare, after_key)
        end = _decode_at(bare, value)[1]
        items.append(_Item(key, start, value, end))
    return items


def _skip(bare: str, position: int) -> int:
    between = _BETWEEN.match(bare, position)
    return between.end() if between else position


def _indent_at(text: str, position: int) -> str:
    line = text[text.rfind("\n", 0, position) + 1 : position]
    return line[: len(line) - len(line.lstrip(" \t"))]
