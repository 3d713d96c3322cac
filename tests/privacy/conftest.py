import pytest
from privacy import corpus


@pytest.fixture
def maren(home, monkeypatch):
    """The person whose names the corpus holds."""
    monkeypatch.setenv("USER", corpus.USER)
    monkeypatch.setenv("HOSTNAME", corpus.HOST)
    home.write(".gitconfig", f"[user]\n\tname = {corpus.GIT_NAME}\n")
