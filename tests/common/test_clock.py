from datetime import UTC, datetime

import pytest

from skillback.common.clock import parse_instant, parse_window

NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-01T12:00:00Z",
        "2026-03-01t12:00:00z",
        "2026-03-01 12:00:00",
        "2026-03-01T04:00:00-08:00",
        "2026/3/1 12:00 UTC",
        " 2026-03-01 1:00:00 PM +0100 ",
    ],
)
def test_spellings_of_one_instant(text):
    assert parse_instant(text) == NOON


@pytest.mark.parametrize("text", ["", "yesterday", "01/03/2026", "2026-13-01"])
def test_an_unclear_date_is_not_guessed(text):
    assert parse_instant(text) is None


def test_a_window_includes_both_ends():
    window = parse_window("2w", NOON)
    assert window.label == "last 2 weeks"
    assert window.holds(NOON) and window.holds(datetime(2026, 2, 15, 12, tzinfo=UTC))
    assert not window.holds(datetime(2026, 3, 1, 12, 0, 1, tzinfo=UTC))
