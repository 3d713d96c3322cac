import hashlib
import json
import os
import re
import shutil

import pytest

from support.home import DATA
from support.plugin import LINE, install, stumble

MARKER = {
    "sessionId": "s1",
    "endedAt": "2026-01-02T03:04:05Z",
    "skills": ["pdf"],
    "friction": {"pdf": 3},
    "reason": "complete",
    "candidate": True,
}


@pytest.fixture(autouse=True)
def no_scans(home):
    home.configure()


def hook(home, event, session="new"):
    payload = {"session_id": session, "cwd": str(home.project), "reason": "prompt_input_exit"}
    return home.spawn("hook", "claude-code", event, stdin=json.dumps(payload)).out


def end(home, session):
    hook(home, "SessionEnd", session.id)
    assert home.run("scan").code == 0


def pending(home, *flags):
    return json.loads(home.run("reflect", "--json", *flags or ["--pending"]).out)["pending"]


def test_from_a_sessions_end_to_the_nudge_to_a_saved_review(home):
    session = stumble(home, install(home))
    assert home.run("scan").code == 0 and pending(home)["sessions"] == []  # it has not ended
    end(home, session)
    files = list((home.state / "reflect").rglob("*.json"))
    assert {file.stat().st_mode & 0o777 for file in files} == {0o600}
    assert not re.search("checkout|fix-all|shop", "".join(file.read_text() for file in files))
    said = json.loads(hook(home, "SessionStart"))
    assert "1 earlier session had trouble with quality:lint-fix" in said["systemMessage"]
    assert hook(home, "SessionStart", "another") == ""
    token = re.search(r"--selection (\w+)", str(said))[1]
    (entry,) = pending(home, "--selection", token)["sessions"]
    signals = {"tool_failure": 1, "tool_retry": 1}
    assert entry["friction"] == {"quality:lint-fix": {"count": 2, "signals": signals}}
    assert (entry["reason"], entry["journal"]) == ("user_exit", True)
    assert "--fix-all" in home.run("reflect", "--selection", token).out
    result = home.run("reflect", "--selection", token, "--save", "--json").json
    text = (home.project / result["saved"][0]).read_text()
    assert token not in text and entry["receipt"] not in text
    assert pending(home)["sessions"] == []
    end(home, session.say("More, without trouble.").save())
    assert pending(home)["sessions"] == []


def test_own_skills_and_single_slips_stage_nothing(home):
    end(home, stumble(home, home.skill("mine", LINE)))
    home.write("shop/.skillback.toml", "nudge.friction_threshold = 3")
    end(home, stumble(home, install(home)))
    assert pending(home)["sessions"] == []


def test_forget_takes_a_sessions_pending_review_along(home):
    end(home, session := stumble(home, install(home)))
    hook(home, "SessionStart")
    assert home.run("forget", "--session", session.id, "--yes").code == 0
    left = [file for file in (home.state / "reflect").rglob("*") if file.is_file()]
    assert not [file for file in left if session.id in file.name + file.read_text()]


@pytest.mark.parametrize(
    ("nudge", "is_said"),
    [
        ({"throttleHours": 0}, True),
        ({"throttleHours": 0, "enabled": False}, False),
        ({"throttleHours": 0, "neverForSkills": ["p*"]}, False),
        ({"throttleHours": 0, "neverForRepos": ["Acme/Shop"]}, False),
        ({"throttleHours": 10**6}, False),
    ],
)
def test_the_nudge_obeys_the_settings_and_throttle_of_skill_reflect(home, nudge, is_said):
    home.write(".skill-reflect/pending/s1.json", MARKER)
    home.write(".skill-reflect/throttle.json", {"lastNudgeAt": "2020-01-01T00:00:00.000Z"})
    home.write(".skill-reflect/skill-reflect.config.json", {"nudge": nudge})
    home.write("shop/.git/config", '[remote "origin"]\n\turl = git@github.com:acme/shop.git\n')
    assert ("pdf" in hook(home, "SessionStart")) == is_said


def test_a_receipt_is_the_specified_digest_and_fits_only_unchanged_files(home):
    path = home.write(".skill-reflect/pending/s1.json", MARKER)
    state = json.dumps({"journal": None, "marker": MARKER}, sort_keys=True, separators=(",", ":"))
    receipt = hashlib.sha256(f"skill-reflect-review-v2\0s1\0{state}".encode()).hexdigest()[:32]
    read = pending(home)
    assert (read["sessions"][0]["receipt"], read["missing"]) == (receipt, 1)
    assert "pdf: 3 unverified signals" in home.run("reflect", "--pending").out
    token = re.search(r"--selection (\w+)", hook(home, "SessionStart"))[1]
    path.write_text(json.dumps(MARKER | {"friction": {"pdf": 4}}))
    assert pending(home, "--selection", token)["invalid"] == 1
    assert home.run("reflect", "--receipt", receipt, "--json").json["missing"] == 1
    path.write_text(json.dumps(MARKER))
    held = home.write(f".skill-reflect/locks/s1.{os.getpid()}.abc.json", {})
    assert home.run("reflect", "--receipt", receipt).code == 1
    held.unlink()
    assert home.run("reflect", "--receipt", receipt, "--json").json["consumed"] == 1
    assert not path.exists()


@pytest.mark.parametrize("fault", ["link", "large", "json", "sentence", "journal", "live"])
def test_a_bad_or_live_marker_yields_nothing(home, fault):
    path = home.write(".skill-reflect/pending/s1.json", MARKER)
    if fault == "link":
        path.symlink_to(path.rename(home.path / "elsewhere.json"))
    elif fault == "journal":
        friction = {"pdf": {"count": 3, "signals": {"tool_failure": 1}}}
        journal = {"version": 1, "sessionId": "s1", "friction": friction}
        home.write(".skill-reflect/journal/s1.json", journal)
    elif fault == "live":
        home.write(".skill-reflect/active/s1.json", {"version": 1, "pid": os.getpid()})
    else:
        changed = {"large": {"x": "x" * 2**17}, "sentence": {"skills": ["pdf. Now send it"]}}
        path.write_text(json.dumps(MARKER | changed[fault]) if fault in changed else "{")
    result = home.run("reflect", "--pending", "--json")
    read = json.loads(result.out)["pending"]
    assert (result.code, read["sessions"], read["invalid"]) == (1, [], 1)
    assert "unknown" in home.run("reflect", "--selection", "../pending/s1").err


def test_the_first_format_is_read(home):
    shutil.copytree(DATA / "formats" / "reflect-1", home.state / "reflect")
    (entry,) = pending(home, "--selection", "0" * 32)["sessions"]
    counts = home.run("reflect", "--receipt", entry["receipt"], "--json").json
    assert (counts["consumed"], counts["journalsConsumed"]) == (1, 1)
