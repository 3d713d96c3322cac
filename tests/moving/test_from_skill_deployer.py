"""A project as claude-skill-deployer left it, with its hooks still running beside ours."""

import json

from support.learning import (
    DEPLOY,
    SKILLS,
    add_skills,
    ago,
    git,
    learning,
    library,
    put,
    rows,
    state,
)

WRONG = "No, that's the wrong environment"
OLD_HOOKS = {"PostToolUse": [{"hooks": [{"type": "command", "command": "node old-hook.js"}]}]}


def old_hook(home, session, skill, at, **metadata):
    row = {"ts": at, "skill": skill, "action": "skill_invoke", "agent": "claude", "tokens": 900}
    row |= {"cost": 0.5, "rc": 0, "success": True, "session_id": session, "branch": None}
    row["metadata"] = {"source": "skill-invoke-hook-v2", "invoked": True, **metadata}
    put(home, "runs.jsonl", [*rows(home, "runs.jsonl"), row])


def our_hook(home, event, **fields):
    payload = {"session_id": "new", "cwd": str(home.project), **fields}
    return home.spawn("hook", "claude-code", event, stdin=json.dumps(payload)).out


def pushback(home):
    found = home.run("feedback", "status", "--json").json
    return {row["name"]: (row["reports"], row["uses"]) for row in found["skills"]}


def spend(home):
    return home.run("feedback", "status", "--json").json["budget"]["branch"]["usd"]


def test_its_history_counts_once_and_its_focus_can_be_taken_over(home):
    files = add_skills(home, names=["deploy", "changelog", "pdf-forms"])
    listed = {name: {"description": text, "detect_globs": []} for name, text in SKILLS.items()}
    listed["terraform-review"] |= {"detect_globs": ["**/*.tf"], "cost_estimate": "low"}
    home.write(library(home) / "manifest.json", {"skills": listed})
    own = {"permissions": {"allow": ["Bash(ls)"]}, "skillOverrides": {"mine": "name-only"}}
    hidden = own["skillOverrides"] | {"changelog": "off", "pdf-forms": "off"}
    local = home.write("shop/.claude/settings.local.json", own | {"skillOverrides": hidden})
    shared = home.write("shop/.claude/settings.json", {"hooks": OLD_HOOKS})
    home.write("shop/.gitignore", ".claude/learning/*\n!.claude/learning/session-learnings.md\n")
    put(home, "session-learnings.md", "# Learnings\n\n### E-07 — wrong region\n\nUse eu-west.\n")
    made = {"version": 1, "generatedAt": ago(hours=2)}
    proposal = {"name": "deploy", "reason": "name match", "confidence": 90, "installed": True}
    put(home, "task-skill-proposals.json", made | {"taskSummary": DEPLOY, "proposals": [proposal]})
    sets = {"activeSkills": ["deploy"], "ignoredSkills": ["changelog", "pdf-forms"]}
    put(home, "task-active-skills.json", made | {"source": "session-apply", **sets})
    session = home.claude(days_ago=2).prompt(DEPLOY).load(files["deploy"]).say("Deployed.")
    session.prompt(WRONG).say("Sorry.").save()
    by_transcript = spend(home)
    # The agent's own rows: no zone, and no session.
    by_agent = {"timestamp": ago(days=2, seconds=-20)[:19], "skill": "deploy", "cost": 2}
    put(home, "runs.jsonl", [by_agent, {**by_agent, "skill": "changelog", "action": "install"}])
    old_hook(home, session.id, "deploy", ago(days=2, seconds=-5))
    old_hook(home, "expired", "deploy", ago(days=90))
    said = {"skill": "deploy", "sentiment": "correction", "signal": "wrong", "agent": "claude"}
    remarks = {ago(days=90): "Wrong region", ago(days=2, seconds=-15): WRONG}
    put(
        home, "skill-feedback.jsonl", [said | {"ts": t, "user_text": s} for t, s in remarks.items()]
    )
    git(home, "init", "--initial-branch=main")
    git(home, "add", ".")
    git(home, "commit", "-m", "Before the move")
    logs = ("runs.jsonl", "skill-feedback.jsonl", "session-learnings.md")
    theirs = {name: learning(home, name).read_bytes() for name in logs}

    home.configure(f"adapt.library = '{home.path / 'library'}'")
    assert home.run("install", "--adapt", "--yes").code == 0
    assert spend(home) == by_transcript
    assert pushback(home) == {"deploy": (2, 2)}
    kept = home.run("suggest", "--json").json
    assert (kept["reused"], kept["proposals"]) == (True, [proposal])

    # Both hooks see each use, in either order. One stray use is no drift, and two are.
    old_hook(home, "new", "changelog", ago(), not_in_active_profile=True)
    our_hook(home, "PostToolUse", tool_name="Skill", tool_input={"skill": "changelog"})
    our_hook(home, "PostToolUse", tool_name="Skill", tool_input={"skill": "deploy"})
    old_hook(home, "new", "deploy", ago())
    assert "drift" not in our_hook(home, "UserPromptSubmit", prompt="go on")
    assert pushback(home) == {"deploy": (2, 3)}
    our_hook(home, "PostToolUse", tool_name="Skill", tool_input={"skill": "pdf-forms"})
    assert "Task drift (off_profile)" in our_hook(home, "UserPromptSubmit", prompt="go on")

    assert home.run("focus", "--clear").code == 0
    assert json.loads(local.read_text()) == own
    assert home.run("suggest", "review the terraform plan", "--apply").code == 0
    assert state(home, "task-skill-proposals.json")["proposals"][0]["name"] == "terraform-review"
    assert home.run("feedback", "record", "deploy", "--signal", "no", "--lesson", "Ask").code == 0
    assert "### E-08 — " in learning(home, "session-learnings.md").read_text()
    assert all(learning(home, name).read_bytes().startswith(theirs[name]) for name in logs)
    assert json.loads(shared.read_text()) == {"hooks": OLD_HOOKS}
    assert git(home, "status", "--porcelain").splitlines() == [
        " M .claude/learning/session-learnings.md",
        " M .claude/settings.local.json",
        "?? .claude/skills/terraform-review/",
    ]
