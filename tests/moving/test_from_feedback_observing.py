"""A project as the feedback-observing skill left it: logs, a report and events, and no state."""

from support.home import jsonl_rows

BUS = "shop/grimoires/loa/a2a/events/observer.state_transition.events.jsonl"
REPORTS = "shop/grimoires/observer/agent-feedback"
LINE = '{{"ts":"2026-03-{}T10:00:00Z","pack":"shop","skill":"{}","status":"{}","duration_ms":9}}\n'
REPORT = """\
---
type: agent-feedback-report
---
# Agent Feedback Report: 2026-03-24

## Skill Health Matrix

| Pack | Skill | Invocations | Error Rate | Median Duration | State |
|------|-------|-------------|------------|-----------------|-------|
| shop | deploy | 3 | 100% | 9ms | **concerning** |
| shop | lint | 3 | 0% | 9ms | healthy |

## Dormant Skills

| Pack | Skill | In Manifest | Invocations |
|------|-------|-------------|-------------|
| shop | idle | yes | 0 |
"""


def test_only_what_changes_after_the_move_emits(home):
    skills = [{"slug": name, "path": f"skills/{name}"} for name in ("deploy", "lint", "idle")]
    manifest = {"slug": "shop", "skills": skills}
    theirs = [
        home.write("shop/.claude/constructs/packs/shop/manifest.json", manifest),
        home.write(BUS, '{"specversion":"1.0","id":"evt-random","data":{"fingerprint":"ab"}}\n'),
        home.write(f"{REPORTS}/report-2026-03-24.md", REPORT),
    ]
    home.write(f"{REPORTS}/report-latest.md", REPORT)
    for day in (20, 21, 22):
        lines = LINE.format(day, "deploy", "error") + LINE.format(day, "lint", "success")
        theirs.append(home.write(f"shop/grimoires/shop/agent-logs/2026-03-{day}.jsonl", lines))
    before = {path: path.read_bytes() for path in theirs}
    now = ("--now", "2026-03-25T12:00:00Z")

    assert home.run("observe", "--pack", "shop", "--check", "--json", *now).json["events"] == []
    assert home.run("log", "--pack=shop", "--skill=lint", "--status=error", *now).code == 0
    assert [home.run("observe", "--check", *now).code for _ in range(2)] == [1, 0]

    _, event = jsonl_rows(home.path / BUS)
    assert event["subject"] == "shop/lint"
    assert event["data"]["signal"]["content"].startswith("healthy → concerning")
    assert all(path.read_bytes().startswith(data) for path, data in before.items())
