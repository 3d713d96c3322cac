import json
import shutil

import pytest
from hypothesis import HealthCheck, given, settings, strategies

from skillback.common.jsonl import blank_lines, read_jsonl
from skillback.hooks.run import handle
from support import learning, plugin
from support.home import DATA
from support.payloads import cursor, queued
from support.terminal import answer

ORIGIN = "69fed1dd-4d53-415f-b38f-e3cfb1873baa"
FORK = "5d4c496a-1395-4a3e-af7a-59a6e9d99d5e"  # copies the origin's use, and adds one of its own
TRANSCRIPTS = ".claude/projects/-home-dev-shop"


@pytest.fixture
def pair(home):
    home.configure()
    for session in (ORIGIN, FORK):
        name = f"{TRANSCRIPTS}/{session}.jsonl"
        home.write(name, (DATA / "hosts/claude-code/home" / name).read_bytes())


def uses(home, *options):
    return [(use["session"], use["skill"]) for use in home.uses("--since", "all", *options)]


def our_bytes(home):
    return b"".join(path.read_bytes() for path in home.state.rglob("*") if path.is_file())


def touch_all(home):
    for path in (home.path / TRANSCRIPTS).glob("*.jsonl"):
        path.write_bytes(path.read_bytes() + b"\n")


def test_a_session_stays_gone_from_its_fork_and_from_the_file(home, pair):
    assert uses(home) == [(ORIGIN, "db-migrate"), (FORK, "run-tests")]
    assert ORIGIN.encode() in our_bytes(home) and b"db.sh" in our_bytes(home)
    assert home.run("forget", "--session", ORIGIN[-8:], "--yes").code == 0
    subagent = home.path / TRANSCRIPTS / ORIGIN / "subagents/agent-new.jsonl"

    def resume_with_a_subagent():
        home.write(subagent, (home.path / TRANSCRIPTS / f"{ORIGIN}.jsonl").read_bytes())

    def damage_the_index():
        (home.state / "index.db").write_bytes(b"junk" * 100)

    assert ORIGIN.encode() not in our_bytes(home) and b"db.sh" not in our_bytes(home)
    for change in (lambda: touch_all(home), resume_with_a_subagent, damage_the_index):
        change()
        assert uses(home) == [(FORK, "run-tests")]
        assert ORIGIN.encode() not in our_bytes(home) and b"db.sh" not in our_bytes(home)
    assert home.run("scan", "--json").json["read"] == 0
    subagent.unlink()
    home.run("forget", "--undo")
    assert uses(home) == [(ORIGIN, "db-migrate"), (FORK, "run-tests")]


def test_forgetting_a_fork_leaves_its_origin(home, pair):
    home.run("forget", "--session", FORK, "--yes")  # before any scan
    touch_all(home)
    assert uses(home) == [(ORIGIN, "db-migrate")]


def test_a_project_goes_with_its_journals_and_its_place_in_the_queue(home, pair):
    def work_in_cursor(session, folder):
        path = {"file_path": str(home.skill("db", under="shop/.cursor/skills"))}
        payload = cursor(home, session, workspace_roots=[str(folder)])
        handle("cursor", "postToolUse", {**payload, "tool_name": "Read", "tool_input": path})
        handle("cursor", "sessionEnd", payload)

    work_in_cursor("old-chat", home.project / "api")
    work_in_cursor("next-door", home.path / "shop2")
    handle("codex", "SessionEnd", {"session_id": "only-queued", "cwd": str(home.project)})
    assert home.run("forget", "--project", ".", "--yes").code == 0
    work_in_cursor("new-chat", home.project)
    assert {session for session, _ in uses(home)} == {ORIGIN, FORK, "next-door", "new-chat"}
    assert b"old-chat" not in our_bytes(home)
    assert [row["session_id"] for row in queued(home)] == ["next-door", "new-chat"]


def test_everything(home, pair):
    home.write(home.state / "index.db.damaged-1", ORIGIN)
    assert len(home.run("forget", "--all", "--yes", "--json").json["sessions"]) == 2
    touch_all(home)
    assert uses(home) == []
    assert not any(word.encode() in our_bytes(home) for word in (ORIGIN, FORK, "shop", "run-tests"))
    assert "forget" in home.run("report").out


def test_another_home_is_forgotten_apart_and_not_written_to(home, pair):
    other = shutil.copytree(home.path, home.path.parent / "backup")
    before = sorted(other.rglob("*"))
    home.run("forget", "--all", "--yes", "--home", other)
    assert (uses(home, "--home", other), len(uses(home))) == ([], 2)
    assert sorted(other.rglob("*")) == before


def test_nothing_is_erased_by_a_slip(home, pair):
    for arguments, code in [
        ((), 2),
        (("--session", " ", "--yes"), 2),
        (("--all", "--session", ORIGIN, "--yes"), 2),
        (("--session", "69f", "--yes"), 1),
        (("--project", "dev", "--yes"), 1),
        (("--all",), 1),
        (("--all", "--dry-run", "--yes"), 0),
    ]:
        assert home.run("forget", *arguments).code == code, arguments
    assert answer(home, ["forget", "--all"], "[y/N]", "n\n").code == 1
    assert len(uses(home)) == 2


def test_the_first_format_of_the_marks_is_read(home, pair):
    shutil.copy(DATA / "formats/forgotten-1.jsonl", home.state / "index.db.forgotten")
    assert uses(home) == [(ORIGIN, "db-migrate")]


@pytest.fixture
def traces(home, monkeypatch):
    """Two sessions in two projects, each of which leaves every kind of file."""
    home.configure()
    monkeypatch.setenv("PATH", "")  # without gh, the draft is kept
    file = plugin.install(home)
    learning.add_skills(home, ".claude/skills")
    home.run("install", "--host", "claude-code", "--adapt", "--yes")
    sessions = {}
    for name in ("zqother", "zqsecret"):
        folder = home.write(f"{name}/.skillback.toml", "no_such_key = 1\n").parent
        session = sessions[name] = plugin.stumble(home, file, session=home.claude(cwd=folder))
        given = {"session_id": session.id, "cwd": str(folder), "transcript_path": str(session.path)}
        for event, fields in (
            ("UserPromptSubmit", {"prompt": f"{learning.DEPLOY} for {name}"}),
            ("PostToolUse", {"tool_name": "Skill", "tool_input": {"skill": "deploy"}}),
            ("UserPromptSubmit", {"prompt": f"No, that's wrong. I told you to use {name}!"}),
            ("SessionEnd", {}),
        ):
            handle("claude-code", event, given | fields)
        event = ("event", "--event", "start", "--skill", "deploy", "--session", session.id)
        assert home.run(*event).code == 0
    home.run("scan")
    home.run("reflect", "lint-fix", "--send", "--keep", "zqsecret")
    assert list((home.state / "publish/drafts").iterdir())
    return sessions


def files_holding(home, *words):
    folders = (home.state, home.path / ".agents", *home.path.glob("*/.claude"))
    paths = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return {
        p.name for p in paths if any(w.encode() in p.read_bytes() or w in p.name for w in words)
    }


@pytest.mark.parametrize("choice", ["--session", "--project", "--all"])
def test_no_file_of_ours_keeps_a_trace(home, traces, choice):
    gone, other = traces["zqsecret"], traces["zqother"]
    shared = {"queue.jsonl", "events.jsonl", "skill-feedback.jsonl", "runs.jsonl", "index.db"}
    assert files_holding(home, gone.id) > shared | {"task-skill-proposals.json"}
    before = files_holding(home, other.id)
    value = {"--session": [gone.id], "--project": [gone.cwd], "--all": []}[choice]
    assert home.run("forget", choice, *value, "--yes").code == 0
    assert files_holding(home, gone.id, "zqsecret") == set()
    assert files_holding(home, other.id) == (set() if choice == "--all" else before)
    assert not list(home.state.glob("publish/drafts/*"))
    assert "warning" not in home.run("triage", "--dry-run").err + home.run("metrics").err


def test_feedback_goes_with_its_project_though_no_session_is_known(home):
    home.run("feedback", "record", "deploy", "--user-text", "zqsecret", "--lesson", "Ask first")
    result = home.run("forget", "--project", ".", "--yes")
    assert files_holding(home, "zqsecret") <= {"session-learnings.md"}
    assert "lessons are untouched" in result.out


def test_a_link_does_not_make_it_erase_another_file(home):
    session = home.claude().prompt("hello").save()
    outside = home.write("notes.jsonl", {"session_id": session.id})
    learning.learning(home, "").mkdir(parents=True)
    learning.learning(home, "runs.jsonl").symlink_to(outside)
    assert "may still hold" in home.run("forget", "--session", session.id, "--yes").out
    assert session.id in outside.read_text()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    rows=strategies.lists(strategies.tuples(strategies.booleans(), strategies.text(max_size=9))),
    codec=strategies.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]),
    newline=strategies.sampled_from(["\n", "\r\n"]),
)
def test_blanking_leaves_the_other_lines_where_they_were(home, rows, codec, newline):
    lines = (json.dumps({"go": go, "text": text}, ensure_ascii=False) for go, text in rows)
    path = home.write("log.jsonl", newline.join(lines).encode(codec))
    before, problems = list(read_jsonl(path)), []
    blank_lines(path, lambda row: row.get("go"))
    assert list(read_jsonl(path, problems.append)) == [pair for pair in before if not pair[1]["go"]]
    assert not problems
