import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from support.home import DATA
from support.terminal import answer

LOG = ".agents/observability/events.jsonl"
SNAPSHOTS = ".agents/observability/snapshots"
NOW = "2026-03-31T12:00:00Z"
WEEK_BEFORE = "2026-03-24T12:00:00Z"


def event(kind, ts="2026-03-30T10:00:00.000Z", skill="drive", session="s1", **fields):
    head = {"schema_version": 1, "ts": ts, "adapter": "claude-code", "session_id": session}
    return {**head, "skill": skill, "event": kind, **fields}


def runs(day, completed, aborted=0, **fields):
    ts = f"2026-03-{day:02}T10:00:00.000Z"
    statuses = ["completed"] * completed + ["aborted"] * aborted
    starts = [event("start", ts, **fields) for _ in statuses]
    return starts + [event("outcome", ts, status=status, **fields) for status in statuses]


def write(home, events):
    return home.write(LOG, "".join(json.dumps(line) + "\n" for line in events))


def metrics(home, *flags, now=NOW):
    return home.run("metrics", *flags, *(["--now", now] if now else [])).json


def after(session, **span):
    return (session.start + timedelta(**span)).isoformat()


def test_no_log_is_an_empty_rollup(home):
    found = metrics(home)
    assert found["window"] == {"since": None, "until": None, "events": 0, "sessions": 0}
    assert (found["skills"], found["notable"], found["trend"]) == ({}, [], None)
    assert not (home.path / ".agents").exists()


def test_the_rollup(home):
    write(
        home,
        [
            event("heartbeat", "2026-03-29T08:00:00.000Z", "skill-observability", "s0"),
            event("start", operation="slash_command"),
            event("start"),
            event("phase", skill="quiet", phase="plan"),
            event("signal", name="review.loop_iter", value=7),
            event("signal", name="loop.hit_cap"),
            event("outcome", status="fallback"),
            event("outcome", status="aborted"),
        ],
    )
    found, ts = metrics(home), "2026-03-30T10:00:00.000Z"
    assert found["window"] == {
        "since": "2026-03-29T08:00:00.000Z",
        "until": ts,
        "events": 8,
        "sessions": 2,
    }
    assert found["skills"] == {
        "drive": {
            "invocations": 2,
            "by_operation": {"slash_command": 1, "unknown": 1},
            "outcomes": {"completed": 0, "aborted": 1, "fallback": 1},
            "abort_rate": None,
            "abort_rate_suppressed": True,
        }
    }
    assert found["signals"] == {"review.loop_iter": 1, "loop.hit_cap": 1}
    assert found["notable"] == [
        {"kind": "signal", "skill": "drive", "name": "loop.hit_cap", "ts": ts},
        {"kind": "outcome", "skill": "drive", "status": "aborted", "ts": ts},
    ]
    assert metrics(home, "--skill=quiet")["window"]["events"] == 1


def test_a_rate_needs_five_outcomes(home, monkeypatch):
    write(home, runs(30, 15, 1) + runs(30, 3, 1, skill="rare") + runs(30, 4, 1, skill="five"))
    rates = {name: skill["abort_rate"] for name, skill in metrics(home)["skills"].items()}
    assert rates == {"drive": 0.063, "rare": None, "five": 0.2}
    monkeypatch.setenv("SKILL_METRICS_MIN_N", "4")
    assert metrics(home)["skills"]["rare"]["abort_rate"] == 0.25


def test_times_are_compared_as_instants(home):
    write(
        home, [event("start", "2026-03-29T23:00:00-08:00"), event("start", "2026-03-30T08:00+09")]
    )
    found = metrics(home, "--since=2026-03-30T07:00:00Z")["window"]
    assert (found["events"], found["since"]) == (1, "2026-03-30T07:00:00.000Z")


def test_bad_lines_are_named_and_skipped(home):
    bad = [[1], event("outcome"), event("start", "soon"), event("start", schema_version=2)]
    text = "\r\n".join(map(json.dumps, [*bad, event("START")])) + '\r\n\r\n{"ts'
    home.write(LOG, text.encode("utf-16"))
    result = home.run("metrics", "--now", NOW)
    assert result.json["window"]["events"] == 1
    assert all(f"events.jsonl, line {number}:" in result.err for number in (1, 2, 3, 4, 7))


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(
        st.sampled_from([*event("start"), "status", "name", "operation"]),
        st.one_of(
            st.none(), st.integers(), st.text(max_size=5), st.just([]), st.just("0001-01-01")
        ),
    )
)
def test_one_odd_line_costs_only_itself(home, odd):
    write(home, [event("outcome", status="completed") | odd, event("start", skill="kept")])
    assert metrics(home, "--since=all")["skills"]["kept"]["invocations"] == 1


def test_a_hook_that_ran_twice_counts_once(home):
    def hook(ts, uses):
        beat = event("heartbeat", ts, "skill-observability", operation="derive")
        return [beat, *[event("start", ts, operation="invoke_agent")] * uses]

    write(home, hook("2026-03-29T10:00:00Z", 2) + hook("2026-03-30T10:00:00Z", 3))
    assert metrics(home)["skills"]["drive"]["invocations"] == 3


def test_outcomes_and_signals_come_from_transcripts(home):
    file = home.skill("lint", "```bash\nlintctl run --fast\n```")
    error = "error: unknown option '--fast'"
    home.claude().prompt("lint").load(file).shell("lintctl run --fast", error, 2).say("No.").save()
    mended = home.claude().prompt("lint").load(file).shell("lintctl run --fast", error, 2)
    mended.shell("lintctl run", "ok").say("Done.").save()
    home.claude().load(file, typed=True).say("Done.").prompt("No, that's wrong. Undo it.").save()
    found = metrics(home, now=None)
    assert found["skills"]["lint"]["outcomes"] == {"completed": 1, "aborted": 1, "fallback": 1}
    assert found["skills"]["lint"]["by_operation"] == {"invoke_agent": 2, "slash_command": 1}
    assert found["signals"] == {"finding.stale-guidance": 2, "hitl.rejected": 1}

    home.run("dismiss", home.report()["findings"][0]["id"])
    assert metrics(home, now=None)["skills"]["lint"]["outcomes"]["completed"] == 3


@pytest.mark.parametrize("knows_its_session", [True, False])
def test_what_both_sources_know_counts_once(home, knows_its_session):
    session = home.claude().prompt("go").load(home.skill("drive")).say("Done.")
    session.prompt("No, that's wrong. Undo it.").save()
    same = {"ts": after(session, seconds=20), "session": session.id if knows_its_session else ""}
    elsewhere = event("start", after(session, days=1), session="other")
    outcome, signal = {"status": "aborted"}, {"name": "hitl.rejected"}
    written = [("start", {}), ("outcome", outcome), ("signal", signal)]
    write(home, [*(event(kind, **same, **fields) for kind, fields in written), elsewhere])
    found = metrics(home, now=None)
    assert found["skills"]["drive"]["invocations"] == 2
    assert found["skills"]["drive"]["outcomes"] == {"completed": 0, "aborted": 1, "fallback": 0}
    assert found["signals"] == {"hitl.rejected": 1}


def test_a_snapshot_is_the_whole_rollup_of_its_week(home):
    write(home, runs(30, 2) + runs(30, 1, skill="other"))
    path = home.path / SNAPSHOTS / "2026-W14.json"
    assert metrics(home, "--snapshot", "--skill=other")["snapshot"] == str(path)
    found = metrics(home)
    assert found.pop("trend") is None
    assert json.loads(path.read_text()) == found
    assert home.run("metrics", "--snapshot", "--home", home.path).code == 2


@pytest.mark.parametrize("since_then", ["7d", "30d", "all"])
@pytest.mark.parametrize("since_now", ["7d", "all"])
def test_the_trend_is_week_against_week(home, since_then, since_now):
    gone = [*runs(23, 1, skill="gone"), event("signal", "2026-03-23T10:00Z", name="loop.hit_cap")]
    write(home, runs(5, 40) + runs(23, 8, 2) + gone + runs(30, 3, 3))
    metrics(home, "--snapshot", "--since", since_then, now=WEEK_BEFORE)
    trend = metrics(home, "--since", since_now)["trend"]
    assert trend["baseline_week"] == "2026-W13"
    assert trend["signals"] == {"loop.hit_cap": -1}
    assert {name: tuple(change.values()) for name, change in trend["skills"].items()} == {
        "drive": (-4, 0.3, False),
        "gone": (-1, None, True),
    }
    assert list(metrics(home, "--since", since_now, "--skill=gone")["trend"]["skills"]) == ["gone"]


@pytest.mark.parametrize("has_period", [True, False])
def test_a_stored_snapshot_outlives_its_events(home, has_period):
    saved = json.loads((DATA / "formats/metrics-snapshot-1.json").read_text())
    if not has_period:
        del saved["period"], saved["schema"]
    home.write(f"{SNAPSHOTS}/2026-W12.json", saved)
    home.write(f"{SNAPSHOTS}/2026-W13.json", "{broken")
    write(home, runs(30, 5))
    result = home.run("metrics", "--since=7d", "--now", NOW)
    assert result.json["trend"]["skills"]["drive"]["abort_rate_delta"] == -0.2
    assert "2026-W13.json" in result.err


def test_a_terminal_gets_a_table(home):
    yesterday = (datetime.now(UTC) - timedelta(days=1)).isoformat()
    write(home, [event("start", yesterday, skill="dr\x1b[2Jive")])
    screen = answer(home, ["metrics"], "", "").out
    assert "drive  " in screen
    assert "A rate needs 5 outcomes." in screen
