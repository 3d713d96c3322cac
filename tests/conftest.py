import os
import time

import pytest
from hypothesis import settings

from support.github import github  # noqa: F401 (a fixture for every test folder)
from support.home import Home

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

KEPT_VARIABLES = {"PATH", "LANG", "LC_ALL", "TMPDIR", "SYSTEMROOT", "LD_LIBRARY_PATH"}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets a scratch HOME and a bare environment, and starts in `home.project`."""
    for name in list(os.environ):
        if name not in KEPT_VARIABLES and not name.startswith("PYTEST_"):
            monkeypatch.delenv(name)
    scratch = Home(tmp_path.resolve())
    for name, value in scratch.variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(scratch.project)
    if hasattr(time, "tzset"):  # Windows has none
        time.tzset()
    return scratch
