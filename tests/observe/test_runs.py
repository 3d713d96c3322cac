import json
import shutil
from datetime import timedelta

import pytest

from skillback.common.clock import parse_instant, parse_window
from skillback.common.config import Config
from skillback.features.observe.run import observe
from skillback.features.observe.unlogged import UnloggedUse
from support.fleet_logs import NOW, REPORTS
from support.home import DATA


def test_without_logs_nothing_is_written(project):
    assert project.observe("--check").out.startswith("No agent logs found.")
    assert project.observe("--json").json == {"schema": 1, "skills": {}, "events": []}
    assert project.files() == {}


@pytest.mark.parametrize("pack", ["idle", "lomo"])
def test_a_pack_without_records_writes_nothing(project, pack):
    before = project.with_sample().files()
    assert project.observe("--pack", pack).out.startswith(f"No logs for pack {pack}\n")
    assert project.files() == before


@pytest.mark.parametrize("flags", [("--since", "7x"), ("--since", "-1d"), ("--now", "soon")])
def test_a_bad_value_is_wrong_usage(project, flags):
    assert project.log().observe(*flags).code == 2


def test_since_all_has_no_start(project):
    assert project.with_sample().skills("--since", "all")["tide/drifting"]["invocations"] == 30


def test_check_fails_once_for_a_degradation_and_never_for_a_recovery(project):
    assert project.log(times=3).observe("--check").code == 0
    assert project.log(status="error").observe("--check").code == 1
    assert project.observe("--check").code == 0
    recovery = project.log(times=6).observe("--check", "--json").json
    assert recovery["events"][0]["data"]["signal"]["content"].startswith("concerning → healthy")


def test_check_sees_a_relapse_whose_event_the_day_already_has(project):
    project.log(status="error").observe()
    project.log(times=9).observe()
    assert project.log(status="error", times=3).observe("--check").code == 1
    assert len(project.bus()) == 2


def test_the_bus_folder_can_be_moved(project, tmp_path):
    project.log(status="error").observe(env={"LOA_EVENT_STORE_DIR": str(tmp_path / "bus")})
    moved = json.loads((tmp_path / "bus/observer.state_transition.events.jsonl").read_bytes())
    assert [event["id"] for event in project.flat()] == [moved["id"]]
    assert project.bus() == []


@pytest.mark.parametrize("folder", [REPORTS, "grimoires/keeper/agent-feedback"])
def test_an_edited_report_is_imported(project, folder):
    table = "State | pack | SKILL\r\n:--|---|---\r\n\r\n⚠ **Concerning** | shop | `deploy`\r\n"
    project.write(f"{folder}/report-latest.md", table.encode("utf-16"))
    project.log().observe()
    assert [event["data"]["signal"]["direction"] for event in project.bus()] == ["positive"]


def test_our_own_report_stands_in_for_lost_state(project):
    project.log("a|b_c *d* \\", "error").observe()
    (project.path / REPORTS / "state.json").unlink()
    project.observe(now="2026-04-01T12:00:00Z")
    assert len(project.bus()) == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"version": 1,', "line 1"),
        ('{"version": 1, "windows": []}', "not a state file"),
        ('{"version": 2}', "newer skillback"),
    ],
)
def test_state_that_cannot_be_read_is_kept(project, content, cause):
    state = project.log(status="error").write(f"{REPORTS}/state.json", content)
    result = project.observe()
    assert (result.code, state.read_text(), project.bus()) == (1, content, [])
    assert "state.json" in result.err
    assert cause in result.err


@pytest.mark.parametrize(("name", "directions"), [("state", []), ("pending", ["negative"])])
def test_version_1_files_open(project, name, directions):
    (project.path / REPORTS).mkdir(parents=True)
    shutil.copy(DATA / f"formats/observe-{name}-v1.json", project.path / REPORTS / f"{name}.json")
    project.log().observe()
    assert [event["data"]["signal"]["direction"] for event in project.bus()] == [
        *directions,
        "positive",
    ]


def test_unlogged_uses_count_against_a_skill_only_when_blamed(project):
    now = parse_instant(NOW)
    moments = [now - timedelta(seconds=ago) for ago in (0, 10, 20, 40 * 86400)]
    uses = [UnloggedUse("user", "busy", at, blamed=False) for at in moments]
    uses += [UnloggedUse("user", "bad", at, blamed=True, action="Edit line 7.") for at in moments]
    window = parse_window("30d", now)
    seen = observe(
        project.path, window, state_key="30d+uses", uses=uses, config=Config(), warn=pytest.fail
    )
    assert [(health.skill, health.invocations, health.patterns) for health in seen.skills] == [
        ("bad", 3, ("concerning", "friction")),
        ("busy", 3, ()),
    ]
    assert "- **user/bad**: Edit line 7." in project.report()
