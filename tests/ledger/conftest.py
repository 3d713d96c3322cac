from datetime import datetime

import pytest

from skillback.common import clock
from support.fleet import Fleet


@pytest.fixture
def fleet(home):
    return Fleet(home)


@pytest.fixture
def set_clock(monkeypatch):
    def set_to(text):
        monkeypatch.setattr(clock, "now", lambda: datetime.fromisoformat(text))

    set_to("2026-03-02T10:00:00Z")
    return set_to
