"""The invented project in tests/data/observe, against its model-labelled answers."""

import re
import shutil

import pytest
import yaml
from cloudevents.core.formats.json import JSONFormat
from cloudevents.core.v1.event import CloudEvent

from support.fleet_logs import BUS, EXPECTED, REPORTS
from support.home import DATA


def test_every_skill_and_every_malformed_line(project):
    result = project.with_sample().observe("--json")
    assert result.json["skills"] == EXPECTED["skills"]
    assert result.json["events"] == project.bus()
    warned = re.findall(r"warning: (\S+), line (\d+)", result.err)
    assert warned == [(f, str(n)) for f, lines in EXPECTED["malformed"].items() for n in lines]


@pytest.mark.parametrize("scenario", EXPECTED["scenarios"], ids=lambda scenario: scenario["name"])
def test_scenario(project, home, scenario):
    project.with_sample()
    for source, target in scenario.get("copy", {}).items():
        project.write(target, (DATA / "observe" / source).read_bytes())
    for run in scenario["runs"]:
        if "delete_first" in run:
            shutil.rmtree(project.path / run["delete_first"])
        already = len(project.bus())
        result = home.run("observe", *run["args"])
        assert result.code == 0, result.err
        assert [
            (event["subject"], event["data"]["signal"]["direction"], event["data"]["fingerprint"])
            for event in project.bus()[already:]
        ] == [
            (event["subject"], event["direction"], event["fingerprint"]) for event in run["events"]
        ]
        assert [event["id"] for event in project.flat()] == [event["id"] for event in project.bus()]
        assert run.get("stdout_contains", "") in result.out
        for subject, state in run.get("states", {}).items():
            assert re.search(rf"^{subject} .* {state}$", result.out, re.MULTILINE)
        if "front_matter" in run:
            report = project.path / result.out.rpartition("Report: ")[2].strip()
            front_matter = yaml.safe_load(report.read_text("utf-8").split("---\n")[1])
            assert run["front_matter"].items() <= front_matter.items()


def test_the_cloudevents_sdk_reads_every_envelope(project):
    project.with_sample().observe()
    lines = (project.path / BUS).read_bytes().splitlines()
    assert len(lines) == 24
    for line, written in zip(lines, project.bus(), strict=True):
        event = JSONFormat().read(CloudEvent, line)
        assert event.get_id() == "evt-" + event.get_data()["fingerprint"][:32]
        assert event.get_type() == "observer.state_transition"
        assert event.get_source() == "observer/feedback-observing"
        assert event.get_time().isoformat() == "2026-03-31T12:00:00+00:00"
        assert event.get_subject() == event.get_data()["target"]["selector"]
        # The SDK fills in what is absent, and the bus refuses any other key.
        keys = "specversion id type source time datacontenttype data subject"
        assert list(written) == keys.split()


def test_the_flat_event_is_the_data_with_its_origin(project):
    project.log(status="error").observe()
    (event,) = project.bus()
    assert event["data"]["signal"] == {
        "direction": "negative",
        "weight": 0.5,
        "specificity": 0.7,
        "content": "new → concerning: 1 of 1 invocation failed (100%)",
        "kind": "behavioral",
    }
    origin = {"source_pack": "observer", "source_skill": "feedback-observing"}
    header = {"schema_version": 1, "id": event["id"], "timestamp": event["time"]}
    assert project.flat() == [event["data"] | origin | header]


def test_the_report(project):
    project.with_sample().observe()
    report = project.report()
    assert report == project.report("report-2026-03-31.md")
    assert 'period: "2026-03-01 to 2026-03-31"' in report
    assert re.findall("^#.*", report, re.MULTILINE) == [
        "# Agent Feedback Report: 2026-03-31",
        "## Skill Health Matrix",
        "## State Transitions (since last report)",
        "## Duration Analysis",
        "## Dormant Skills",
        "## Suggested Actions",
    ]
    assert "| loom | unlisted | 2 | 0% | 73ms | healthy |" in report
    assert "| idle | waiting | 0 | - | - | dormant |" in report
    assert "| forge/rate-22 | new | concerning | 2 of 9 invocations failed (22%)" in report
    assert "| forge/even-median | 150ms | 301ms | 1 |" in report
    assert "| idle | waiting | yes | 0 |" in report
    assert report.count("\n- ") == 4


def test_a_pack_run_writes_only_its_own_report(project):
    project.with_sample().observe("--pack", "loom")
    reports = [path.name for path in (project.path / REPORTS).glob("*.md")]
    assert reports == ["report-2026-03-31-loom.md"]
