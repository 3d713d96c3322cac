import pytest

from support.fleet_logs import LoggedProject


@pytest.fixture
def project(home):
    return LoggedProject(home)
