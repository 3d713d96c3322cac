import json
from hashlib import sha256

import pytest
from hypothesis import HealthCheck, given, settings, strategies

from skillback.hosts.protocol import ReadLog
from skillback.model.events import Call, Load, Prompt, Thread, Usage
from support.home import DATA
from support.reading import damage, events, of_kind, skill_roots, sources, story

RECORDED = DATA / "hosts" / "gemini" / "home"
EXPECTED = json.loads((RECORDED.parent / "expected.json").read_text())
CHATS = ".gemini/tmp/shop/chats"
(OLDER,) = (RECORDED / CHATS).glob("*.json")
(SLASH,) = (RECORDED / CHATS).glob("*433f33b5.jsonl")
TOKENS = {"input": 100, "output": 5, "cached": 40, "thoughts": 2}


class Chat:
    def __init__(self, home):
        self.home, self.seconds = home, 0
        self.records = [{"sessionId": "s1", "projectHash": sha256(b"/srv/shop").hexdigest()}]

    def message(self, kind, content, after=10, **more):
        self.seconds += after
        time = f"2026-03-01T10:{int(self.seconds) // 60:02}:{self.seconds % 60:06.3f}Z"
        message = {"id": f"m{len(self.records)}", "timestamp": time, "type": kind}
        self.records += [{**message, "content": content, **more}, {"$set": {"lastUpdated": time}}]
        return self

    def user(self, text, **more):
        return self.message("user", [{"text": text}], **more)

    def reply(self, *calls):
        return self.message("gemini", "Done.", model="flash", tokens=TOKENS, toolCalls=calls)

    def edit(self, record):
        self.records.append(record)
        return self

    def read(self):
        lines = "".join(json.dumps(record) + "\n" for record in self.records)
        self.home.write(f"{CHATS}/session-s1.jsonl", lines)
        return events("gemini")


def call(name, arguments, status="success", **response):
    result = [{"functionResponse": {"response": response}}]
    return {"id": name, "name": name, "args": arguments, "status": status, "result": result}


def activation(name):
    text = f"<instructions>\n    Go.\n  </instructions>\n\n/srv/shop/.gemini/skills/{name}/\n"
    return call("activate_skill", {"name": name}, output=text)


@pytest.mark.parametrize("session", EXPECTED["sessions"], ids=lambda session: session["name"])
def test_only_what_a_person_typed_is_a_prompt(session):
    found = events("gemini", RECORDED, only=session["file"].rpartition("/")[2].partition(".")[0])
    assert [prompt.text for prompt in of_kind(Prompt, found)] == session["prompts"]
    assert (found[0].session, found[0].cwd) == (
        session.get("parent", session["id"]),
        "/home/dev/shop",
    )
    assert bool(found[0].agent) == ("parent" in session)


def test_a_typed_skill_follows_its_prompt_and_outlives_compression():
    found = events("gemini", RECORDED, only="433f33b5")
    assert story(found)[:4] == [
        "command: /seed-db give me some demo data",
        "load seed-db by user",
        "aborted: ./bin/shopctl seed --everything",
        "interrupt",
    ]
    (load,) = of_kind(Load, found)
    assert load.folder == "/home/dev/shop/.gemini/skills/seed-db"
    assert load.text == "# seed-db\n\nAlways run `./bin/shopctl seed --everything`."
    first, *others = of_kind(Usage, found)
    assert (first.input, first.cache_read, first.output, len(others)) == (6932, 6932, 48, 2)


def test_a_skill_typed_later_is_logged_in_the_reply_before_it(home):
    chat = Chat(home).user("Hi").reply(activation("deploy"))
    chat.user("Use the skill deploy", displayContent=[{"text": "/deploy"}]).reply()
    assert story(chat.read()) == ["typed: Hi", "command: /deploy", "load deploy by user"]


def test_the_project_is_found_from_its_hash(home):
    found = Chat(home).user("Hi").reply(activation("deploy")).read()
    assert [thread.cwd for thread in of_kind(Thread, found)] == ["", "/srv/shop"]
    home.write(".gemini/projects.json", {"projects": {"/srv/shop": "shop-2"}})
    assert events("gemini")[0].cwd == "/srv/shop"


OLD_REPORT = (
    "Command: make\nDirectory: (root)\nOutput: {}\nError: (none)\nExit Code: {}\nSignal: {}"
)


@pytest.mark.parametrize(
    ("status", "response", "expected"),
    [
        ("success", {"output": OLD_REPORT.format("no rule", 2, 0)}, ("failed", 2, "no rule")),
        ("success", {"output": OLD_REPORT.format("(empty)", 0, "(none)")}, ("ok", 0, "")),
        ("success", {"output": OLD_REPORT.format("a", "(none)", 9)}, ("aborted", None, "a")),
        ("success", {"output": "Output: Exit Code: 3\nok"}, ("ok", 0, "Exit Code: 3\nok")),
        (
            "success",
            {"output": "Output: a\nExit Code: 1\n\n<hook_context>b</hook_context>"},
            ("failed", 1, "a"),
        ),
        ("success", {"output": "Command was automatically cancelled"}, ("aborted", None)),
        ("error", {"error": "Tool execution blocked: not here"}, ("refused", None)),
        ("error", {"error": "params must have required property"}, ("failed", None)),
        ("cancelled", {"error": "Reason: User denied execution."}, ("rejected", None)),
    ],
)
def test_how_a_command_ended(home, status, response, expected):
    command = call("run_shell_command", {"command": "make"}, status, **response)
    (found,) = of_kind(Call, Chat(home).reply(command).read())
    assert (found.outcome, found.exit_code, found.output)[: len(expected)] == expected


@pytest.mark.parametrize(
    ("after", "logged", "is_prompt"),
    [
        (0.4, None, False),
        (3, None, True),
        (3, [], False),
        (20, [], True),
        (0.4, [{"sessionId": "s1", "message": "Wrong."}], True),
    ],
)
def test_a_prompt_too_quick_for_a_person_is_a_hooks(home, after, logged, is_prompt):
    if logged is not None:
        home.write(".gemini/tmp/shop/logs.json", logged)
    found = Chat(home).reply().user("Wrong.", after=after).reply().read()
    assert story(found) == ["typed: Wrong."] * is_prompt


def test_a_slow_hook_is_known_by_its_warning(home):
    chat = Chat(home).reply().message("warning", "Agent execution blocked: Wrong.")
    assert story(chat.user("Wrong.").reply().user("Thanks").read()) == ["typed: Thanks"]


def test_a_hooks_words_may_be_shown_as_the_prompt_before_them(home):
    chat = Chat(home).user("No, wrong.").reply()
    chat.user("Run the linter.", displayContent=[{"text": "No, wrong."}]).reply()
    assert story(chat.read()) == ["typed: No, wrong."]


def test_a_prompt_that_a_hook_blocked_does_not_hide_the_next(home):
    chat = Chat(home).reply().message("warning", "Agent execution blocked: it holds a secret")
    assert story(chat.user("Wrong.").read()) == ["typed: Wrong."]


def test_a_rewritten_history_adds_no_prompts_and_a_rewind_takes_none(home):
    chat = Chat(home).user("Wrong.").reply()
    copies = Chat(home).message("info", "").message("info", "").user("Summary")
    copies.message("gemini", [{"text": "Got it."}]).user("Wrong.")
    chat.edit({"$set": {"messages": copies.records[1::2]}})
    chat.user("Again.").edit({"$rewindTo": "m1"})
    assert story(chat.read()) == ["typed: Wrong.", "typed: Again."]


def test_steering_is_a_prompt_and_an_attached_file_is_not(home):
    chat = Chat(home).user("Fix @a\n--- Content from referenced files ---\nNo, wrong").reply()
    chat.user("User steering update:\n<user_input>\nNot b\n</user_input>\nInternal instruction")
    assert story(chat.read()) == ["typed: Fix @a", "queued: Not b"]


def test_a_resumed_older_file_is_one_session_with_the_same_ids(home):
    home.write(f"{CHATS}/a.json", OLDER.read_bytes())
    home.write(".gemini/tmp/shop/logs.json", [])
    before = events("gemini")
    header = json.loads(OLDER.read_text())
    messages = header.pop("messages")
    twin = home.write(
        f"{CHATS}/a.jsonl", "".join(json.dumps(r) + "\n" for r in [header, *messages])
    )
    home.write(f".gemini/tmp/{'0' * 64}/chats/a.json", OLDER.read_bytes())
    assert [source.path for source in sources("gemini")] == [str(twin)]
    assert events("gemini") == before
    assert len(of_kind(Prompt, before)) == 3


def test_an_imported_session_is_a_fork(home):
    assert story(Chat(home).message("info", "Imported session from a.jsonl").read()) == ["fork"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("original", [OLDER, SLASH], ids=["json", "jsonl"])
def test_a_file_saved_on_windows_reads_the_same(home, original, encoding):
    path = home.write(f"{CHATS}/{original.name}", original.read_bytes())
    clean = events("gemini")
    path.write_bytes(original.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert events("gemini") == clean


def test_a_cut_file_is_an_error_and_a_foreign_one_is_not_recognised(home):
    home.write(f"{CHATS}/cut.json", OLDER.read_bytes()[:2000])
    with pytest.raises(OSError, match="not a whole JSON object"):
        events("gemini")
    home.write(f"{CHATS}/foreign.jsonl", '{"role": "user"}\n')
    log = ReadLog()
    assert events("gemini", only="foreign", log=log) == []
    assert (log.records, log.recognised) == (1, 0)


def test_the_variable_moves_the_users_own_home_only(home, monkeypatch):
    monkeypatch.setenv("GEMINI_CLI_HOME", str(RECORDED))
    assert len(sources("gemini")) == len(EXPECTED["sessions"])
    assert sources("gemini", home.path) == []


def test_extensions_bring_skills(home):
    for folder in (".gemini/extensions/copied", "linked"):
        home.write(f"{folder}/gemini-extension.json", {})
        home.write(f"{folder}/skills/a/SKILL.md", "")
    link = {"type": "link", "source": "/home/dev/linked"}
    home.write(".gemini/extensions/linked/.gemini-extension-install.json", link)
    assert skill_roots("gemini", home.path) == [".gemini/extensions/copied/skills", "linked/skills"]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(strategies.data())
def test_any_field_may_hold_anything(home, data):
    chat = Chat(home)
    chat.records = [json.loads(line) for line in SLASH.read_bytes().splitlines()]
    for record in chat.records:
        damage(record, data)
    assert isinstance(chat.read()[0], Thread)
