"""Days as people retype them. A day is a `YYYY-MM-DD` string, which sorts by date."""

from __future__ import annotations

import re
from datetime import date
from functools import lru_cache

from skillback.common.clock import LONGEST_TIME, parse_instant

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME_OF_DAY = r"[Tt\s_,]+\d{1,2}:\d\d.*"


@lru_cache(maxsize=4096)
def parse_day(text: str) -> str | None:
    """The day as written, whatever the zone. None for no date, or for one like 01/02/2026."""
    try:
        return date.fromisoformat(text).isoformat()
    except ValueError:
        return _parse_retyped(text) if len(text.strip()) <= LONGEST_TIME else None


def _parse_retyped(text: str) -> str | None:
    text = re.sub(_TIME_OF_DAY, "", text.strip())
    if when := parse_instant(text):
        return when.date().isoformat()
    numbers = re.findall(r"\d+", text)
    years = [int(number) for number in numbers if len(number) == 4]
    others = [int(number) for number in numbers if len(number) <= 2]
    words = re.findall("[a-z]{3,}", text.lower())
    months = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    if len(years) != 1 or len(months) + len(others) != 2 or len(months) > 1:
        return None
    if months:
        month, day = months[0], others[0]
    elif len(numbers[0]) == 4:
        month, day = others
    else:
        month, day = sorted(others)
        if month != day and day <= 12:
            return None
    try:
        return date(years[0], month, day).isoformat()
    except ValueError:
        return None
