import json

import pytest
from hypothesis import HealthCheck, given, settings, strategies

from skillback.model.events import Call, Fork, Load, Thread, Usage
from support.home import DATA
from support.reading import damage, events, of_kind, skill_roots, sources, story

RECORDED = DATA / "hosts" / "copilot" / "home"
SESSIONS = {
    session["name"]: session["session"]
    for session in json.loads((RECORDED.parent / "expected.json").read_text())["sessions"]
}
CONTEXT = (
    '<skill-context name="deploy">\nBase directory for this skill: C:\\skills\\deploy\n\n'
    "Related files (use view tool to read):\n  - a.md\n\n- Run it.\n</skill-context>"
)


class Session:
    def __init__(self, home):
        self.home, self.records = home, []

    def add(self, kind, **data):
        record = {"type": kind, "id": f"r{len(self.records)}", "timestamp": "2026-03-01T10:00:00Z"}
        self.records.append({**record, "data": data})
        return self

    def user(self, text, **more):
        return self.add("user.message", content=text, **more)

    def call(self, name, arguments, text="", **more):
        both = {"toolCallId": f"c{len(self.records)}", **more}
        self.add("tool.execution_start", toolName=name, arguments=arguments, **both)
        success = "error" not in more
        return self.add(
            "tool.execution_complete", success=success, result={"content": text}, **both
        )

    def read(self, path="s1/events.jsonl"):
        lines = "".join(json.dumps(record) + "\n" for record in self.records)
        self.home.write(f".copilot/session-state/{path}", lines)
        return events("copilot")


def recorded(prefix):
    return events("copilot", RECORDED, only=prefix)


def test_a_typed_skill_follows_its_prompt():
    found = recorded(SESSIONS["slash_pushback"])
    assert story(found)[:2] == ["command: /write-notes for version 2.1", "load write-notes by user"]
    assert of_kind(Load, found)[0].folder == "/home/dev/.copilot/skills/write-notes"


def test_a_rejection_and_an_interrupt():
    assert story(recorded("1d594920"))[2:] == [
        "rejected: rm -r build",
        "rejection: don't delete anything",
        "typed: Try the deploy again",
        "aborted: rm -r dist",
        "interrupt",
    ]


def test_a_hooks_text_is_neither_a_prompt_nor_output():
    found = recorded("d75730a0")
    assert [line for line in story(found) if "ctx-" in line] == []
    call = of_kind(Call, found)[0]
    assert (call.exit_code, call.output) == (2, "db.sh: error: unknown command 'nope' (try --help)")


def test_a_second_load_has_the_body_of_the_first():
    _, first, second = of_kind(Load, recorded("9c730e32"))
    assert first.id != second.id
    assert (
        second.text == first.text == "# Run tests\nRun `./scripts/test.sh` and report the count.\n"
    )


def test_a_fork_keeps_its_origins_ids():
    origin, fork = recorded(SESSIONS["stale"]), recorded("6c302ac3")
    assert (of_kind(Fork, origin), of_kind(Fork, fork)) == ([], [Fork(SESSIONS["stale"])])
    copied = of_kind(Load | Call | Usage, origin)
    assert of_kind(Load | Call | Usage, fork)[: len(copied)] == copied
    usage = of_kind(Usage, origin)[0]
    assert (usage.input, usage.cache_read, usage.cache_write) == (100, 1000, 200)


def test_a_subagent_has_a_thread_of_its_own():
    found = recorded("468a8570")
    assert [thread.agent[:4] for thread in of_kind(Thread, found)] == ["", "c9ac", ""]
    assert story(found)[:2] == ["typed: Have an agent do the migration", "load db-migrate by model"]


def test_the_older_format(home):
    session = Session(home).add("session.start", sessionId="old")
    session.user('Use the skill tool to invoke the "deploy" skill, then follow it')
    session.call("skill", {"skill": "deploy"}).user(CONTEXT, source="skill-deploy")
    session.add("assistant.message", content="On it.", outputTokens=7)
    session.call("bash", {"command": "make"}, "no rule\n<exited with exit code 2>")
    session.call("view", {"path": "SKILL.md"}, "1. ---\n2. 1. Go", parentToolCallId="task")
    found = session.read("old.jsonl")
    assert story(found)[1:] == ["load deploy by user", "failed: make", "ok: SKILL.md"]
    (load,) = of_kind(Load, found)
    assert (load.folder, load.text) == ("C:\\skills\\deploy", "- Run it.\n")
    assert [call.output for call in of_kind(Call, found)] == ["no rule", "---\n1. Go"]
    assert [(t.session, t.agent) for t in of_kind(Thread, found)] == [("old", ""), ("old", "task")]
    assert of_kind(Usage, found)[0].output == 7
    assert session.read("old/events.jsonl") == found  # moved, and still one session


def test_a_load_that_is_logged_in_three_ways_is_one(home):
    session = Session(home).call("skill", {"skill": "deploy"})
    session.add("skill.invoked", name="deploy", path="/s/deploy/SKILL.md", content="Go")
    assert story(session.user(CONTEXT, source="skill-deploy").read()) == ["load deploy by model"]


def test_a_body_inside_a_prompt_is_a_load_and_not_the_persons_words(home):
    found = (
        Session(home).user(f'The user explicitly invoked the "/deploy" skill.\n\n{CONTEXT}').read()
    )
    assert story(found) == [
        'command: The user explicitly invoked the "/deploy" skill.',
        "load deploy by user",
    ]


def test_a_slow_command_ends_when_a_poll_sees_it_exit(home):
    session = Session(home)
    session.call("bash", {"command": "make"}, "a\n<command with shellId: 7 is still running>")
    session.call("read_bash", {"shellId": "7"}, "b\n<shellId: 7 completed with exit code 3>")
    (call,) = of_kind(Call, session.read())
    assert (call.target, call.outcome, call.exit_code) == ("make", "failed", 3)
    assert call.output.split() == ["a", "b"]


def test_what_the_agent_or_the_person_did_not_do(home):
    session = Session(home).user("Go on", isAutopilotContinuation=True)
    session.call("bash", {"command": "cat SKILL.md"}, isUserRequested=True)
    session.call("bash", {"command": "git push"}, error={"code": "denied", "message": "No"})
    session.user("Not that", delivery="steering").add("abort", reason="autopilot_credit_limit")
    assert story(session.read()) == ["refused: git push", "queued: Not that"]


@pytest.mark.parametrize(
    ("lines", "partial"), [([1, 2], True), ([1, 50], False), ([1, -1], False), ([2, -1], True)]
)
def test_a_view_of_some_lines_is_partial(home, lines, partial):
    found = Session(home).call("view", {"path": "SKILL.md", "view_range": lines}, "a\nb").read()
    assert found[-1].partial is partial


def test_a_count_may_be_written_as_a_float_or_as_text(home):
    session = Session(home).add(
        "session.usage_record", usage={"inputTokens": 9.0, "outputTokens": "2"}
    )
    (usage,) = of_kind(Usage, session.read())
    assert (usage.input, usage.output) == (9, 2)


def test_a_patch_names_its_files(home):
    patch = "*** Begin Patch\n*** Update File: a/SKILL.md\n+x\n*** Add File: b\n*** End Patch"
    assert story(Session(home).call("apply_patch", patch).read()) == ["ok: a/SKILL.md\nb"]


def test_a_session_without_events_is_no_source(home, monkeypatch):
    home.write(".copilot/session-state/empty/workspace.yaml", "cwd: /srv")
    assert sources("copilot") == []
    monkeypatch.setenv("COPILOT_HOME", str(RECORDED / ".copilot"))
    assert {source.key for source in sources("copilot")} == set(SESSIONS.values())


def test_plugins_and_listed_folders_bring_skills(home):
    assert skill_roots("copilot", RECORDED) == [
        ".copilot/skills",
        "acme-market/plugins/quality/skills",
    ]
    for folder in (".copilot/installed-plugins/m/on", ".copilot/installed-plugins/m/off", "team"):
        home.write(f"{folder}/skills/a/SKILL.md", "")
    commented = """// mine
        {"enabledPlugins": {"off@m": false}, /* ours */ "skillDirectories": ["~/team//skills",],}"""
    home.write(".copilot/settings.json", commented)
    assert skill_roots("copilot", home.path) == [
        ".copilot/installed-plugins/m/on/skills",
        "team/skills",
    ]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(strategies.data())
def test_any_field_may_hold_anything(home, data):
    paths = sorted(RECORDED.glob(".copilot/session-state/*/events.jsonl"))
    lines = data.draw(strategies.sampled_from(paths)).read_bytes().splitlines()
    session = Session(home)
    session.records = [json.loads(line) for line in lines[:20]]
    for record in session.records:
        damage(record["data"], data)
    found = session.user("Last").read()
    assert isinstance(found[0], Thread)
    assert "typed: Last" in story(found)
