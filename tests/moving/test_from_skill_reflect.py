"""A home as skill-reflect left it, with its session-end hook still running beside ours."""

import json
import re
from datetime import UTC, datetime

from support.plugin import REPO, install, stumble

OLD_HOOK = {"hooks": [{"type": "command", "command": "python3 ~/skill-reflect/session_end.py"}]}
CONFIG = {
    "version": 1,
    "mode": "standalone",
    "artifactDir": "reviews",
    "scope": {"skills": [], "excludeSkills": ["skill-reflect", "skill-reflect-auto"]},
    "destination": {"mode": "issue", "repo": None, "registryMapPath": None},
    "nudge": {"enabled": True, "frictionThreshold": 2, "throttleHours": 0, "neverForSkills": []},
    "privacy": {
        "extraScrubPatterns": [],
        "redactTerms": ["format"],
        "redactionPreview": True,
        "allowTranscriptExcerpts": False,
    },
    "eval": {"emitFormats": ["skill-creator", "portable"], "evalsOutPath": "reviews/evals"},
}
OLD_EVAL = {"id": 4, "prompt": "Lint it", "expected_output": "Clean", "assertions": ["It runs"]}


def old_hook(home, session):
    marker = {"sessionId": session.id, "endedAt": session.start.isoformat(), "candidate": True}
    marker |= {"skills": ["lint-fix"], "friction": {"lint-fix": 2}, "reason": "complete"}
    return home.write(f".skill-reflect/pending/{session.id}.json", marker)


def our_hook(home, event, session):
    payload = {"session_id": session, "cwd": str(home.project), "reason": "other"}
    return home.spawn("hook", "claude-code", event, stdin=json.dumps(payload)).out


def test_its_settings_markers_and_evals_carry_over(home, github):
    file = install(home)
    home.skill("skill-reflect", "Review how a skill did.")
    settings = home.write(".claude/settings.json", {"hooks": {"SessionEnd": [OLD_HOOK]}})
    config = home.write(".skill-reflect/skill-reflect.config.json", CONFIG)
    evals = {"skill_name": "lint-fix", "evals": [OLD_EVAL]}
    evals = home.write("shop/reviews/evals/evals.json", evals)
    name = f"shop/reviews/{datetime.now(UTC):%F}-quality-lint-fix.md"
    artifact = home.write(name, "---\ngenerated_by: skill-reflect\nschema: 1\n---\n\nOld.\n")
    markers = [old_hook(home, stumble(home, file, session=home.claude(days_ago=45)))]
    theirs = {path: path.read_bytes() for path in (config, artifact)}

    home.configure('privacy.redact_terms = ["zebra"]')
    assert home.run("install", "--yes").code == 0
    assert OLD_HOOK in json.loads(settings.read_text())["hooks"]["SessionEnd"]
    seen_by_both = stumble(home, file)
    markers.append(old_hook(home, seen_by_both))
    our_hook(home, "SessionEnd", seen_by_both.id)
    assert home.run("scan").code == 0
    nudge = our_hook(home, "SessionStart", "new")
    token = re.search(r"--selection (\w+)", nudge)[1]
    review = home.run("reflect", "--selection", token)
    assert "2 earlier sessions had trouble with quality:lint-fix." in nudge
    assert "2 pending sessions" in review.out and "corroborated by 2 sessions" in review.out
    assert all(path.exists() for path in markers)

    offer = home.run("reflect", "--pending", "--save", "--save-evals", "--send", "--json").json
    assert github.writes == []  # even though its destination is `issue`
    assert home.run("reflect", "--approve", offer["token"]).code == 0
    (write,) = github.writes
    assert write["repositoryId"] == REPO and "--format" not in write["body"]
    assert f"consent: sent:{REPO}#1" in (home.project / offer["saved"][0]).read_text()
    merged = json.loads(evals.read_text())["evals"]
    assert [each["id"] for each in merged] == [4, 5] and merged[0]["prompt"] == "Lint it"
    assert "No review is pending" in home.run("reflect", "--pending").out
    assert all(path.read_bytes() == data for path, data in theirs.items())
