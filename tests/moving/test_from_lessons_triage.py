"""A home as lessons-triage left it, with its session-end hook still running beside ours."""

import json
from datetime import UTC, datetime, timedelta

from support.home import jsonl_rows
from support.lessons import REPO, outcomes, triage, triage_and_approve

QUEUE, PROCESSED = ".agents/lessons/queue.jsonl", ".agents/lessons/processed.jsonl"
EVENTS = ".agents/observability/events.jsonl"
OLD_HOOK = {"hooks": [{"type": "command", "command": "~/.agents/hooks/session-end.sh"}]}
POLICY = "schema_version: 1\nclasses:\n  externally-visible: ask  # one at a time\n"


def ago(**span):
    return (datetime.now(UTC) - timedelta(**span)).isoformat(timespec="milliseconds")[:-6] + "Z"


def append(home, name, *rows):
    (path := home.path / name).parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)


def old_hook(home, session, at, *skills):
    place = {"cwd": session.cwd, "transcript_path": str(session.path)}
    who = {"cli": "claude", "session_id": session.id}
    append(home, QUEUE, {"queued_at": at, **who, **place, "reason": "other"})
    event = {"schema_version": 1, "ts": at, "adapter": "claude-code", "session_id": session.id}
    beat = {"skill": "skill-observability", "event": "heartbeat", "operation": "derive"}
    starts = ({"skill": skill, "event": "start", "operation": "invoke_agent"} for skill in skills)
    append(home, EVENTS, *(event | row for row in (beat, *starts)))


def failing(home, file, days_ago):
    session = home.claude(days_ago).prompt("ship it").load(file)
    session.shell("npm run ship --fast", "error: unknown option '--fast'", exit=2)
    return session.shell("npm run ship --quick", "ok").say("Done.").save()


def test_the_weekly_routine_goes_on_from_where_it_stood(home, github):
    file = home.skill("deploy", "Run `npm run ship --fast`.")
    home.skill("lessons-triage", "Triage the queue.")
    settings = home.write(".claude/settings.json", {"hooks": {"SessionEnd": [OLD_HOOK]}})
    home.write(".agents/policy.yaml", POLICY)
    done, expired = failing(home, file, 9), failing(home, file, 20)
    old_hook(home, expired, ago(days=19), "deploy")
    expired.path.unlink()
    old_hook(home, done, ago(days=8), "deploy")
    handled = {"session_id": done.id, "cli": "claude", "outcome": "discarded"}
    append(home, PROCESSED, {"processed_at": ago(days=7), **handled})
    then = datetime.now(UTC) - timedelta(days=7)
    counts = {"invocations": 2, "by_operation": {"invoke_agent": 2}, "abort_rate": None}
    counts |= {"outcomes": {"completed": 0, "aborted": 0, "fallback": 0}}
    snapshot = {
        "window": {"since": ago(days=19), "until": ago(days=8), "events": 4, "sessions": 2},
        "min_n": 5,
        "skills": {"deploy": counts | {"abort_rate_suppressed": True}},
        "signals": {},
        "notable": [],
    }
    home.write(f".agents/observability/snapshots/{then:%G-W%V}.json", snapshot)
    theirs = {path: path.read_bytes() for path in home.path.glob(".agents/**/*.*")}

    home.configure(f'triage.repo = "{REPO}"')
    assert home.run("install", "--yes").code == 0
    assert OLD_HOOK in json.loads(settings.read_text())["hooks"]["SessionEnd"]
    new = failing(home, file, 1)
    payload = {"session_id": new.id, "cwd": new.cwd, "transcript_path": str(new.path)}
    home.spawn("hook", "claude-code", "SessionEnd", stdin=json.dumps(payload))
    old_hook(home, new, ago(), "deploy")
    old_hook(home, new, ago(), "deploy")
    assert [row["session_id"] for row in jsonl_rows(home.path / QUEUE)].count(new.id) == 3

    rollup = home.run("metrics", f"--since={ago(days=25)}", "--snapshot").json
    assert rollup["skills"]["deploy"]["invocations"] == 3
    assert rollup["trend"]["baseline_week"] == f"{then:%G-W%V}"
    assert rollup["trend"]["skills"]["deploy"]["invocations_delta"] == 1
    gate = home.run("policy", "--action=issue-create", f"--repo-root={home.project}").json
    assert (gate["resolved"]["gate"], gate["degraded"]) == ("ask", False)
    triage_and_approve(home, "--backfill", select="1")
    assert outcomes(home) == {
        done.id: "discarded",
        expired.id: "transcript-missing",
        new.id: "issues-created:1",
    }
    assert triage(home, "--backfill")["status"] == "empty"
    (issue,) = github.issues
    assert issue["title"].startswith("[lessons] deploy: ") and new.id not in issue["body"]
    earlier = github.add_issue("[lessons] notes: filed before the move", labels=["auto-ok"])
    handoff = home.run("backlog", "--auto", "--json").json["handoff"]
    assert handoff["selected"] == [f"#{earlier['number']}"]

    assert home.run("uninstall", "--yes").code == 0
    assert json.loads(settings.read_text()) == {"hooks": {"SessionEnd": [OLD_HOOK]}}
    assert all(path.read_bytes().startswith(data) for path, data in theirs.items())
