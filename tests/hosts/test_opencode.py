import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from hypothesis import HealthCheck, given, settings, strategies

from skillback.hosts.opencode.database import open_database
from skillback.hosts.protocol import ReadLog
from skillback.hosts.registry import host
from skillback.model.events import Call, Fork, Load, Prompt, Thread, Usage
from support.home import DATA
from support.reading import damage, events, of_kind, skill_roots, sources, story

RECORDED = DATA / "hosts" / "opencode" / "home"
EXPECTED = json.loads((RECORDED.parent / "expected.json").read_text())
SESSIONS = {session["name"]: session["id"] for session in EXPECTED["sessions"]}
FOLDER = ".local/share/opencode"
START = 1_800_000_000_000
# Writes a change, and keeps the database open until its input ends.
WRITER = """
import sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("UPDATE part SET data = replace(data, 'Draft the', 'Redraft the')")
database.execute("BEGIN IMMEDIATE")
database.execute("DELETE FROM part")
print(flush=True)
sys.stdin.read()
"""


@pytest.fixture
def database(home):
    return home.write(f"{FOLDER}/opencode.db", (RECORDED / FOLDER / "opencode.db").read_bytes())


def change(database, statement, *values):
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(statement, values)


def add_session(database, name, parent=None, created=START):
    columns = (
        "id, parent_id, title, project_id, slug, directory, version, time_created, time_updated"
    )
    statement = f"INSERT INTO session ({columns}) VALUES (?, ?, '', '', '', '/srv', '', ?, 0)"
    change(database, statement, name, parent, created)


def add_message(database, session, time, parts, role="assistant", **more):
    name, data = f"{session}{time}", json.dumps({"role": role, **more})
    change(
        database, "INSERT INTO message VALUES (?, ?, ?, 0, ?)", name, session, START + time, data
    )
    for place, part in enumerate(parts):
        values = (f"{name}:{place}", name, session, json.dumps(part))
        change(database, "INSERT INTO part VALUES (?, ?, ?, 0, 0, ?)", *values)


def after_tool(database, name, status, arguments, **state):
    part = {"type": "tool", "tool": name, "state": {"status": status, "input": arguments, **state}}
    add_session(database, "new")
    add_message(database, "new", 1, [part])
    return events("opencode", only="new")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def first_prompt(folder=None):
    return of_kind(Prompt, events("opencode", folder, only=SESSIONS["model-clean"]))[0].text


@pytest.mark.parametrize("session", EXPECTED["sessions"], ids=lambda session: session["name"])
def test_only_what_a_person_typed_is_a_prompt(session):
    found = events("opencode", RECORDED, only=session["id"])
    origin = events("opencode", RECORDED, only=session.get("forked_from", "none"))
    copies = {prompt.id for prompt in of_kind(Prompt, origin)}
    assert [p.text for p in of_kind(Prompt, found) if p.id not in copies] == session["prompts"]
    assert found[0].session == session.get("parent", session["id"])
    assert bool(found[0].agent) == ("parent" in session)
    assert bool(of_kind(Fork, found)) == ("forked_from" in session)


def test_a_typed_skill_an_interrupt_and_the_persons_own_command():
    found = events("opencode", RECORDED, only=SESSIONS["tui-slash-interrupt"])
    assert story(found) == [
        "command: /seed-db give me some demo data",
        "load seed-db by user",
        "aborted: ./bin/shopctl seed --everything",
        "interrupt",
        "typed: Stop, don't seed everything. I only wanted ten rows.",
        "ok: ./bin/shopctl seed --rows 10",
        "typed: Thanks, that worked.",
    ]
    (load,) = of_kind(Load, found)
    assert load.folder == "/home/dev/shop/.opencode/skills/seed-db"
    assert load.text.strip() == "# seed-db\n\nAlways run `./bin/shopctl seed --everything`."


def test_a_fork_keeps_its_origins_ids():
    copied, fork = (
        of_kind(Load | Call | Usage, events("opencode", RECORDED, only=SESSIONS[name]))
        for name in ("resume-pushback", "fork")
    )
    assert fork[: len(copied)] == copied
    assert len({(type(event), event.id) for event in fork}) == len(fork)


def test_a_copy_yields_to_the_oldest_session_that_has_it(home, database):
    load = {
        "type": "tool",
        "tool": "skill",
        "state": {"status": "completed", "input": {"name": "a"}},
    }
    for name, created in (("second", START + 2), ("first", START + 1)):  # the origin is deleted
        add_session(database, name, created=created)
        add_message(database, name, -5, [load])
    uses = home.run("uses", "--since", "all", "--json").json["uses"]
    assert [use["session"] for use in uses if use["skill"] == "a"] == ["first"]


def test_the_quotes_of_opencode_run_are_not_the_persons(database):
    add_session(database, "new")
    add_message(database, "new", 1, [{"type": "text", "text": '"Say \\"hi\\""'}], "user")
    assert story(events("opencode", only="new")) == ['typed: Say "hi"']


def test_a_read_is_the_file_without_line_numbers():
    read = of_kind(Call, events("opencode", RECORDED, only=SESSIONS["read-harmless-exit"]))[0]
    on_disk = (RECORDED / "shop/.agents/skills/find-todos/SKILL.md").read_text()
    assert (read.output, read.partial) == (on_disk.rstrip(), False)


@pytest.mark.parametrize(
    ("status", "state", "expected"),
    [
        ("completed", {"metadata": {"exit": 2}}, ["failed: make"]),
        ("completed", {"output": "\n\n<bash_metadata>\ntimeout"}, ["aborted: make"]),
        ("running", {}, ["aborted: make"]),
        ("error", {"error": "Tool execution aborted"}, ["aborted: make"]),
        ("error", {"error": "The user has specified a rule which prevents"}, ["refused: make"]),
        (
            "error",
            {"error": "Error: The user rejected permission with the following feedback: Not so"},
            ["rejected: make", "rejection: Not so"],
        ),
    ],
)
def test_how_a_command_ended(database, status, state, expected):
    assert story(after_tool(database, "bash", status, {"command": "make"}, **state)) == expected


def test_the_first_format_of_a_load(database):
    output = "## Skill: a\n\n**Base directory**: file:///C:/my%20skills/a\n\nGo."
    load = after_tool(database, "skill", "completed", {"name": "a"}, output=output)[-1]
    assert (load.name, load.folder, load.text) == ("a", "C:/my skills/a", "Go.")


def test_a_subagents_subagent_belongs_to_the_top_session(database):
    add_session(database, "new", parent=SESSIONS["subagent-child"])
    add_message(database, "new", 1, [{"type": "text", "text": "No, wrong."}], "user")
    (thread,) = events("opencode", only="new")
    assert (thread.session, thread.agent) == (SESSIONS["subagent-parent"], "new")


def test_only_a_session_that_changed_has_a_new_stamp(database):
    before = {source.key: source.stamp for source in sources("opencode")}
    change(database, "UPDATE part SET time_updated = 1 WHERE session_id = ?", SESSIONS["fork"])
    add_message(database, SESSIONS["stale-flag"], 1, [])
    changed = {source.key for source in sources("opencode") if source.stamp != before[source.key]}
    assert changed == {SESSIONS["fork"], SESSIONS["stale-flag"]}


def test_a_closed_database_is_read_without_a_trace(database):
    before = contents(database.parent)
    assert first_prompt() == "Draft the release notes."
    assert contents(database.parent) == before


@pytest.mark.parametrize("copied", [None, ["-wal"], ["-wal", "-shm"]], ids=str)
def test_a_database_in_use_or_a_copy_of_one_is_read_without_a_trace(home, database, copied):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WRITER, database], **pipes) as writer:
        writer.stdout.readline()
        chosen = home.path / "back up #1?%20" if copied else home.path
        for ending in ["", *copied] if copied else ():
            (chosen / FOLDER).mkdir(parents=True, exist_ok=True)
            shutil.copy(f"{database}{ending}", chosen / FOLDER)
        before = contents(chosen / FOLDER)
        assert first_prompt(chosen) == "Redraft the release notes."
        assert contents(chosen / FOLDER) == before


@pytest.mark.parametrize("log", [b"", b"\x37\x7f\x06\x82" + bytes(9000)], ids=["empty", "damaged"])
def test_a_log_with_nothing_in_it_is_left_alone(home, database, log):
    home.write(f"{FOLDER}/opencode.db-wal", log)
    before = contents(database.parent)
    assert first_prompt() == "Draft the release notes."
    assert contents(database.parent) == before


def test_other_tables_cannot_be_read(database):
    change(database, "CREATE TABLE credential (value)")
    with pytest.raises(OSError, match="prohibited"), open_database(str(database)) as connection:
        connection.execute("SELECT value FROM credential")


@pytest.mark.parametrize(("content", "cause"), [(b"x" * 999, "not a database"), (b"", "no such")])
def test_a_broken_database_is_named_and_the_others_are_read(home, database, content, cause):
    home.write(f"{FOLDER}/opencode-dev.db", content)
    with pytest.raises(OSError, match=cause):
        events("opencode", only="opencode-dev.db")
    assert first_prompt() == "Draft the release notes."


def test_a_broken_database_is_never_taken_for_no_sessions(home):
    home.write(f"{FOLDER}/opencode.db", b"x" * 999)
    first, second = (home.run("uses", "--json").err for _ in range(2))
    assert "opencode.db" in first
    assert "OpenCode: some of ~/.local/share/opencode cannot be read" in " ".join(second.split())


def test_a_session_in_a_table_that_we_do_not_read_is_not_taken_for_empty(database):
    add_session(database, "new")
    change(database, "CREATE TABLE session_message AS SELECT 'new' AS session_id")
    log = ReadLog()
    assert events("opencode", only="new", log=log) == []
    assert (log.records, log.recognised) == (1, 0)


def test_older_files_are_read_unless_the_database_has_the_session(home):
    older = SESSIONS["older-1.1.53"]
    folder = shutil.copytree(RECORDED / FOLDER, home.path / FOLDER)
    min(folder.glob("storage/part/*/*.json")).write_text('{"type": "te')
    log = ReadLog()
    assert story(events("opencode", only=older, log=log))[:2] == [
        "load db-migrate by model",
        "failed: ./bin/shopctl migrate --all",
    ]
    assert len(log.bad_lines) == 1
    add_session(folder / "opencode.db", older)
    assert [s.path for s in sources("opencode") if s.key == older] == [str(folder / "opencode.db")]


def test_variables_move_the_database(home, database, monkeypatch):
    database.rename(home.write("data/opencode/mine.sqlite", "").parent / "mine.sqlite")
    monkeypatch.setenv("XDG_DATA_HOME", str(home.path / "data"))
    monkeypatch.setenv("OPENCODE_DB", "mine.sqlite")
    assert first_prompt() == "Draft the release notes."
    assert sources("opencode", home.path) == []


def test_a_project_may_list_only_its_own_folders(home):
    home.write(".config/opencode/opencode.jsonc", '{"skills": {"paths": ["~/shop"]}} // ours')
    assert skill_roots("opencode", home.path) == ["shop"]
    home.write("shop/opencode.json", {"skills": {"paths": ["docs", "../private", "/", "a\0"]}})
    roots = [root.path for root in host("opencode").project_skill_roots(str(home.project))]
    assert roots[:2] == [str(home.project / "docs"), str(home.project / ".opencode" / "skills")]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(strategies.data())
def test_any_field_may_hold_anything(database, data):
    session = data.draw(strategies.sampled_from(list(SESSIONS.values())[:-1]))
    shutil.copy(RECORDED / FOLDER / "opencode.db", database)
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("PRAGMA synchronous = OFF")
        for table in ("message", "part"):
            rows = connection.execute(
                f"SELECT id, data FROM {table} WHERE session_id = ?", [session]
            )
            for name, text in rows.fetchall():
                damage(record := json.loads(text), data)
                update = f"UPDATE {table} SET data = ? WHERE id = ?"
                connection.execute(update, [json.dumps(record), name])
    assert isinstance(events("opencode", only=session)[0], Thread)
