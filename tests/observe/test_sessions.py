import json
from datetime import timedelta

import pytest

BODY = "```bash\nlintctl run --fast\n```"
REPORT = "shop/grimoires/observer/agent-feedback/report-latest.md"


def fail(session, file):
    session.prompt("lint MARKER-prompt").load(file)
    session.shell("lintctl run --fast", "error: unknown option '--fast'\nMARKER-output", exit=2)
    return session.shell("lintctl run", "ok").say("Done.").save()


def succeed(session, file):
    return session.prompt("lint").load(file).shell("lintctl run", "ok").say("Done.").save()


def observe(home, *flags):
    return home.run("observe", "--sessions", "--json", *flags).json


def counts(seen):
    return {name: (skill["invocations"], skill["errors"]) for name, skill in seen["skills"].items()}


def log(home, status, at):
    flags = ["--pack=forge", "--skill=lint", f"--status={status}", f"--now={at.isoformat()}"]
    assert home.run("log", *flags).code == 0


def test_a_skill_without_logs_is_judged_and_gets_its_fix(home):
    session = fail(home.claude(), home.skill("lint", BODY))
    seen = observe(home)
    assert seen["skills"]["user/lint"]["patterns"] == ["concerning"]
    assert [event["subject"] for event in seen["events"]] == ["user/lint"]
    fix = "- **user/lint**: Change `lintctl run --fast` to `lintctl run`. (SKILL.md line 7, finding"
    assert fix in (home.path / REPORT).read_text()
    assert observe(home)["events"] == []
    written = "".join(p.read_text() for p in home.project.rglob("*") if p.is_file())
    assert not any(private in written for private in ("MARKER", session.id, str(home.path)))


def test_the_pack_is_the_plugin_or_the_install_scope(home):
    succeed(home.claude(), home.skill("a", under="shop/.claude/skills"))
    succeed(home.claude(), home.skill("b", under=".claude/plugins/cache/acme/quality/1.0/skills"))
    succeed(home.codex(), home.skill("c", under=".agents/skills"))
    assert list(observe(home)["skills"]) == ["project/a", "quality/b", "user/c"]
    assert list(observe(home, "--pack=quality")["skills"]) == ["quality/b"]


def test_only_blamed_uses_are_errors_or_friction(home):
    busy, bad = home.skill("busy", "Run the tests."), home.skill("lint", BODY)
    first, second = home.claude(), home.claude()
    for _ in range(3):
        first.prompt("test").load(busy).shell("pytest", "1 failed, 3 passed", exit=1).save()
        fail(second, bad)
    seen = observe(home)["skills"]
    assert (seen["user/busy"]["state"], seen["user/busy"]["median_ms"]) == ("healthy", None)
    assert seen["user/lint"]["patterns"] == ["concerning", "friction"]


def test_a_missing_program_is_a_missing_dependency(home):
    session = home.claude().prompt("lint").load(home.skill("lint", BODY))
    session.shell("lintctl run --fast", "bash: lintctl: command not found", exit=127).save()
    assert "missing dependency" in observe(home)["skills"]["user/lint"]["patterns"]


@pytest.mark.parametrize("status", ["success", "error"])
def test_a_use_that_is_also_logged_counts_once(home, status):
    file = home.skill("lint", BODY)
    session = fail(home.claude(days_ago=3), file)
    log(home, status, session.start + timedelta(seconds=8))
    log(home, "success", session.start + timedelta(hours=5))
    succeed(home.claude(days_ago=2), file)
    assert counts(observe(home)) == {"forge/lint": (3, 1)}


def test_a_listed_skill_that_only_transcripts_show_is_not_dormant(home):
    home.write("shop/manifest.json", {"slug": "forge", "skills": ["lint", "idle"]})
    succeed(home.claude(), home.skill("lint"))
    assert counts(observe(home)) == {"forge/idle": (0, 0), "forge/lint": (1, 0)}


def test_runs_with_and_without_sessions_keep_their_own_state(home):
    session = fail(home.claude(), home.skill("lint", BODY))
    log(home, "success", session.start + timedelta(days=1))
    codes = [home.run("observe", "--check", *flags).code for flags in (["--sessions"], []) * 2]
    assert codes == [1, 0, 0, 0]
    state = json.loads((home.path / REPORT).with_name("state.json").read_text())
    assert sorted(state["windows"]) == ["30d", "30d+sessions"]


def test_other_projects_stay_out_unless_named(home):
    succeed(home.claude(cwd=home.path / "client"), home.skill("secret-launch"))
    assert home.run("observe", "--sessions").out.startswith("No agent logs found.")
    assert not (home.project / "grimoires").exists()
    assert list(observe(home, "--project", home.path)["skills"]) == ["user/secret-launch"]
    assert home.run("observe", "--project", home.path).code == 2


def test_a_fix_is_scrubbed_and_stays_text(home):
    command = "lintctl run --fast --to ops@acme-corp.io --tag '<b>|x'"
    session = home.claude().prompt("lint").load(home.skill("lint", f"```bash\n{command}\n```"))
    session.shell(command, "error: unknown option '--fast'", exit=2)
    session.shell(command.replace(" --fast", ""), "ok").save()
    screen = home.run("observe", "--sessions").out
    report = (home.path / REPORT).read_text()
    assert "--tag '<b>|x'`" in report
    assert "acme-corp" not in report + screen
