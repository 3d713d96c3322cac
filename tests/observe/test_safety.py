"""Runs at once, and runs that are killed."""

import json
import subprocess
import sys

import pytest

from skillback.common.locks import FileLock
from support.fleet_logs import BUS, FLAT, NOW, REPORTS

NEXT_DAY = "2026-04-01T12:00:00Z"
# Dies without cleaning up, just before the given operation on a file with the given name.
KILLED_RUN = """
import os, sys
from skillback.cli.main import run
operation, name, now = sys.argv[1:]
def die(event, arguments):
    if event == operation and any(str(argument).endswith(name) for argument in arguments):
        os._exit(9)
sys.addaudithook(die)
run(["observe", "--now", now])
"""


def kill_before(operation, name):
    command = [sys.executable, "-c", KILLED_RUN, operation, name, NOW]
    assert subprocess.run(command, capture_output=True, timeout=120).returncode == 9


def assert_each_event_once(project):
    for events in (project.bus(), project.flat()):
        assert len(events) == len({event["id"] for event in events}) == 3
    names = {path.name for path in (project.path / REPORTS).iterdir()}
    assert {name for name in names if not name.startswith("report-")} == {".lock", "state.json"}


@pytest.fixture
def failing(project):
    return project.log("a", "error").log("b", "error").log("c", "error")


def test_runs_at_once_emit_each_event_once(failing, home):
    # Different days have different fingerprints, so only the lock and the state can do it.
    runs = [home.start("observe", "--json", "--now", now) for now in (NOW, NOW, NEXT_DAY)]
    emitted = [len(json.loads(run.communicate(timeout=120)[0])["events"]) for run in runs]
    assert sorted(emitted) == [0, 0, 3]
    assert_each_event_once(failing)


@pytest.mark.parametrize(
    ("operation", "name"),
    [
        ("os.rename", "pending.json"),
        ("open", "events.jsonl"),
        ("open", "2026-03-31.jsonl"),
        ("os.rename", "report-latest.md"),
        ("os.rename", "state.json"),
        ("os.remove", "pending.json"),
    ],
)
def test_the_next_day_finishes_a_killed_run(failing, operation, name):
    kill_before(operation, name)
    assert failing.observe("--check", now=NEXT_DAY).code == 1
    assert_each_event_once(failing)
    assert "transitions_detected: 3" in failing.report()


@pytest.mark.parametrize("name", [BUS, f"{FLAT}/2026-03-31.jsonl"])
@pytest.mark.parametrize("lost_bytes", [2, 600])
def test_a_line_cut_short_is_finished(failing, name, lost_bytes):
    failing.observe()
    whole = (failing.path / name).read_bytes()
    failing.write(name, whole[:-lost_bytes])
    for stored in ("state.json", "report-latest.md"):
        (failing.path / REPORTS / stored).unlink()
    failing.observe()
    assert (failing.path / name).read_bytes() == whole


def test_a_busy_bus_loses_no_event(failing, monkeypatch):
    monkeypatch.setattr("skillback.features.observe.events._BUS_WAIT_SECONDS", 0.05)
    with FileLock(failing.path / f"{BUS}.lock"):
        result = failing.observe()
    assert (result.code, failing.bus()) == (1, [])
    assert "locked by another run" in result.err
    failing.observe()
    assert_each_event_once(failing)
