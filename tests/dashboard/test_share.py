"""`--share`, with a marker planted in every kind of local text."""

import json
import re
import socket
from datetime import UTC, datetime

from playwright.sync_api import expect

from skillback.common.clock import parse_window
from skillback.common.home import Home
from skillback.diagnosis.diagnose import diagnose
from skillback.diagnosis.scope import Scope
from skillback.diagnosis.second_opinion.intake import accept_findings
from skillback.model.reviews import AgentFinding

MARKER = "zq7marker"


def planted(home):
    """Returns the sessions' ids."""
    project, now = home.path / f"{MARKER}-project", datetime.now(UTC).isoformat()
    script = f"./{MARKER}-script.sh"
    body = f"# {MARKER}-title\nRun `{script} --old {MARKER}-value` on {MARKER}.example.com."
    under = f"{project.name}/.claude/skills"
    deploy = home.skill("deploy", body, under=under, description=f"Ships {MARKER}-product.")
    twin = home.skill("deploy", f"Run `./run.sh {MARKER}-old`.", description=f"{MARKER} too.")
    home.skill("idle", MARKER, description=f"Broken: {MARKER}: [front matter")
    odd = home.write(".agents/skills/odd/SKILL.md", f"---\nname: /srv/{MARKER} x\n---\nHello.")
    sessions = [home.codex(cwd=project).prompt("Hi.").load(odd).save()]
    for _ in range(3):
        one = home.claude(cwd=project).prompt(f"Ship {MARKER}-prompt").load(deploy)
        one.shell(f"{script} --old {MARKER}-value", "unrecognized option '--old'", exit=2)
        one.shell(f"{script} --new {MARKER}-value", f"{MARKER}-output").say(f"{MARKER}-answer")
        two = home.claude().load(twin)
        two.shell(f"./run.sh {MARKER}-old", f"error: unknown command '{MARKER}-old'", exit=2)
        three = home.codex(cwd=project).prompt("Refresh it.")
        for step in ("dump", "mask", "load"):
            three.shell(f"./{MARKER}-{step}.sh", "done")
        sessions += [
            one.prompt(f"No, that's wrong, use {MARKER}-pushback.").save(),
            two.shell(f"./run.sh {MARKER}-new", "ok").save(),
            three.save(),
        ]
    twin.write_text(twin.read_text() + f"{MARKER}-edit\n")
    learning = f"{project.name}/.claude/learning"
    rows = [
        {"ts": now, "skill": s, "signal": f"{MARKER}-signal"}
        for s in ("deploy", f"{MARKER}-unknown")
    ]
    home.write(f"{learning}/skill-feedback.jsonl", "\n".join(map(json.dumps, rows)))
    proposals = {
        "generatedAt": now,
        "taskSummary": f"{MARKER}-task",
        "proposals": [{"name": "deploy"}],
    }
    home.write(f"{learning}/task-skill-proposals.json", {"version": 1, **proposals})
    ledger = f"## {MARKER}-agent\n\n### K-001 [kudo] 2026-01-05 — owner / quality\n"
    home.write(f"{project.name}/.claude/rewards/ledger.md", ledger)
    return [session.id for session in sessions]


def test_no_local_text_is_anywhere_in_the_file(home, write):
    sessions = planted(home)
    local = write(name="local.html").read_text("utf-8")
    places = ("project", "script", "value", "product", "old", "edit", "dump", "signal")
    for place in (*places, "unknown", "task", "agent"):
        assert f"{MARKER}-{place}" in local
    for flags in ([], ["--home", home.path], ["--project", f"{MARKER}-project"]):
        text = write("--share", *flags).read_text("utf-8")
        assert MARKER not in text.lower()
        data = re.search(r'id="data">(.*?)</script>', text)[1]
        assert not re.search(rf"\b{re.escape(socket.gethostname())}\b", data)
        assert not re.search(r"~/|\.claude|shop|claude.code|codex", data, re.IGNORECASE)
        assert not [word for word in (str(home.path.parent), *sessions) if word in text]


def test_a_local_page_has_no_prompt_output_or_session_id(home, write):
    sessions = planted(home)
    local = write().read_text("utf-8")
    words = [f"{MARKER}-{place}" for place in ("prompt", "output", "answer", "pushback")]
    assert [word for word in (*words, *sessions) if word in local] == []


def test_a_secret_as_a_skills_name_is_not_shared(home, write):
    token = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    home.claude().load(home.skill(token)).save()
    assert token not in write("--share").read_text("utf-8")


def test_the_shared_page_still_says_what_fails(home, visit, write):
    planted(home)
    page = visit(write("--share"))
    expect(page.locator(".finding", has_text="has no --old flag")).to_contain_text("--new")
    expect(page.locator("select, .command, #projects")).to_have_count(0)
    expect(page.locator("#heat li")).to_have_count(1)
    page.locator("#skills").get_by_role("link", name="deploy (2)").click()
    expect(page.locator("#detail h1")).to_have_text("deploy (2)")
    expect(page.locator("#where")).to_contain_text("Chosen by the model3")


def test_an_agents_review_is_shown_at_home_and_not_shared(home, visit, write):
    home.claude().load(home.skill("notes", "Write notes.")).say("Done.").save()
    words = dict.fromkeys(("summary", "evidence", "proposed_fix"), f"It lacks {MARKER}")
    review = AgentFinding(skill="notes", pattern="stale-guidance", confidence="Likely", **words)
    accept_findings(diagnose(Scope(Home(), parse_window()), print), [review], print)
    expect(visit(write(), "#skill/notes").locator("#detail .finding")).to_contain_text(MARKER)
    shared = write("--share", name="shared.html")
    assert MARKER not in shared.read_text("utf-8")
    expect(visit(shared, "#skill/notes").locator("#detail .finding")).to_contain_text("review")
