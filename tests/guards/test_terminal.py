"""No control character, and no forged line, gets from a user's file to the screen."""

import asyncio
import json
import re
import shlex
import shutil
import subprocess

import click
import pytest
from markdown_it import MarkdownIt

from skillback.common.clock import parse_window
from skillback.common.home import Home
from skillback.common.shell_words import shell_words
from skillback.diagnosis.scope import Scope
from skillback.hooks.run import handle
from skillback.mcp.server import server
from skillback.model.hook_event import Say
from support import tour
from support.commands import COMMANDS
from support.programs import need

terminal = pytest.importorskip("support.terminal")

# Clear the screen, set the title, both again in 8 bits, go back, reverse, and forge a line.
ODD = "zq\x1b[2J\x1b]0;t\x07\x9b2J\x9d0;t\x9c\r\x08\x7f\u202e\u2066\x1b]x\nFORGED"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
OUR_STYLES = re.compile(r"\x1b\[(?:[012]|3[1236])m")
PASS_LINES_ON = ("scrub", "dashboard")  # a filter, and HTML
SPEAKS_JSON_RPC = ("mcp",)


@pytest.fixture
def odd_home(home):
    tour.furnish(home, ODD, ODD)
    return home


def faults(text):
    return [
        line
        for line in OUR_STYLES.sub("", text).split("\n")
        if CONTROL.search(line) or line.startswith("FORGED")
    ]


def is_exact(words):
    return "--json" not in words and ("--patch" in words or words[0] == "scrub")


@pytest.mark.parametrize("is_terminal", [True, False], ids=["terminal", "pipe"])
def test_every_command(odd_home, request, is_terminal):
    if is_terminal:
        github = request.getfixturevalue("github")
        github.add_issue(f"title {ODD}", ODD, labels=[ODD], url=f"http://x/{ODD}")
        github.fail("IssueCreate", f"refused {ODD}")
    # So wide that no line starts with a word of the user's only because it was wrapped.
    command, env = tour.program(with_gh=is_terminal, with_json=is_terminal, width=3000)
    if is_terminal:
        screen = terminal.watch(command, env)
    else:
        pipes = {"stdin": subprocess.DEVNULL, "stderr": subprocess.STDOUT}
        screen = subprocess.check_output(command, env=env, **pipes).decode()
    stops = tour.stops(screen)
    assert not (odd_home.state / "crash.log").exists()
    found = {
        " ".join(words): bad
        for words, text, _ in stops
        if (bad := [x for x in faults(text) if words[0] not in PASS_LINES_ON or CONTROL.search(x)])
        and (is_terminal or not is_exact(words))
    }
    assert found == {}

    worked = {tuple(words[:n]) for words, _, code in stops for n in (1, 2) if code == 0}
    commands = {path for path, each in COMMANDS.items() if not isinstance(each, click.Group)}
    fail_here = {("ledger", "verify"), *[("backlog",)] * (not is_terminal)}
    assert commands - worked == {SPEAKS_JSON_RPC, *fail_here}, "Add it to support/tour.py"
    showing = {words[0] for words, text, _ in stops if "zq" in text and "--json" not in words}
    assert showing >= {
        *("report", "show", "uses", "dashboard", "reflect", "scrub", "triage", "feedback"),
        *("observe", "ledger", "doctor", "forget", "install", "suggest", "focus"),
    }


@pytest.mark.parametrize("term", ["dumb", "xterm"])
@pytest.mark.parametrize("command", ["reflect deploy --send", "triage"])
def test_questions_and_menus(odd_home, github, command, term):
    (odd_home.path / ".agents/policy.yaml").unlink()  # broken, so each draft would be asked about
    answers = {"Let any in?": "\r", "as processed?": "n\r", "Send which": "\r", "[N]o": "n\r"}
    asked = ["as processed?", "Send which"] if command == "triage" else ["[N]o"]
    steps = [(question, answers[question]) for question in asked]
    result = terminal.converse(odd_home, command.split(), steps, {"TERM": term})
    assert (result.code, github.writes) == (0, []) and asked[-1] in result.out
    # A menu moves the cursor itself, so look for the planted sequences.
    assert not re.search(r"\x1b\[2J|\x1b\]|[\x07\x9b\x9d\u202e\u2066]", result.out)


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_offers_only_plain_names(odd_home, shell):
    odd_home.run("scan")
    env = {"_SKILLBACK_COMPLETE": f"{shell}_complete", "COMP_WORDS": "skillback show "}
    offered = odd_home.run(env=env | {"COMP_CWORD": "" if shell == "fish" else "2"}).out
    assert "deploy" in offered and "zq" not in offered


def test_what_a_host_or_an_agent_is_handed(odd_home, monkeypatch):
    from mcp import Client

    async def ask():
        async with Client(server(Scope(Home(), parse_window()), "30d", None, said.append)) as mcp:
            calls = [("report", {}), ("evidence", {}), ("suggest", {"task": tour.TASK})]
            calls.append(("show_skill", {"skill": f"ship{ODD}"}))
            return [(await mcp.call_tool(*call)).structured_content for call in calls]

    said = []
    texts = re.findall(r'"(?:\\.|[^"\\])*"', json.dumps(asyncio.run(ask())))
    assert "deploy" in str(texts) and not any(faults(json.loads(text)) for text in texts)

    monkeypatch.setattr("skillback.hooks.nudge.nudge", lambda *_: Say(to_user=f"about {ODD}"))
    reply = json.loads(handle("claude-code", "SessionStart", {"session_id": "s1"}))
    assert "zq" in reply["systemMessage"] and not CONTROL.search(reply["systemMessage"])


def test_a_patch_and_a_scrubbed_file_keep_their_bytes_in_a_pipe(home):
    folder = f"x\n+++ b/other{ODD}"
    file = home.skill("old", "Run `npm run ship --fast`.\n\x1b[31mRed", under=home.project / folder)
    shared = home.project / ".claude/skills/old"
    shared.parent.mkdir(parents=True)
    shared.symlink_to(file.parent)
    session = home.claude().prompt("go").load(shared / "SKILL.md")
    session.shell("npm run ship --fast", "error: unknown option '--fast'", exit=2)
    session.shell("npm run ship --quick", "ok").save()
    diff = home.run("show", "old", "--patch").out
    assert diff.count("\n+++ ") == 1
    subprocess.run([need("git"), "apply"], input=diff.encode(), check=True)
    assert file.read_text().endswith("--quick`.\n\x1b[31mRed\n")
    assert home.run("scrub", "-", stdin=ODD).out == ODD


NAMES = ["a b", "it's", "$(echo x)", "`echo x`;", "x\\'; echo y #", "\\", "=ls", "~", "%1", "*", ""]


@pytest.mark.parametrize("shell", ["sh", "bash", "zsh", "fish"])
def test_a_suggested_command_takes_a_name_as_one_word(shell):
    if not (program := shutil.which(shell)):
        pytest.skip(f"{shell} is not installed")
    line = f"printf '[%s]' {shell_words([*NAMES, ODD])}"
    printed = subprocess.check_output([program, "-c", line], text=True)
    assert printed == "".join(f"[{name}]" for name in [*NAMES, "zq2J0;t x FORGED"])


def test_on_windows_too(monkeypatch):
    monkeypatch.setattr("sys.platform", "win32")
    words = ["C:\\My Work\\", "a & b", 'x" & y', "$(y)", "%PATH%"]
    assert shell_words(words) == '"C:/My Work/" "a & b" "x? & y" "?(y)" "?PATH?"'


@pytest.mark.parametrize("name", ["--json", "it's; echo", f"a{ODD}"])
def test_the_command_that_the_report_suggests_shows_that_skill(home, name):
    text = f"---\nname: {json.dumps(name)}\ndescription: x\n---\n\nRun `npm run ship --fast`.\n"
    session = home.codex().prompt("go").load(home.write(".agents/skills/s/SKILL.md", text))
    session.shell("npm run ship --fast", "error: unknown option '--fast'", exit=2)
    session.shell("npm run ship --quick", "ok").save()
    suggested = re.search("More: skillback (.*)", home.run("report").out)[1]
    assert "+ Run `npm run ship --quick`" in home.run(*shlex.split(suggested)).out


def test_markdown_shows_a_users_text_as_text(home, github):
    odd = " zq``` <img src=x> [a](http://b) | **c** @ann\n# FORGED"
    tour.furnish(home, odd, odd.replace("/", ""))
    for finding in home.report()["findings"]:
        home.run("ledger", "recommend", "--issuer", "dev", "--from-finding", finding["id"])
    names = [skill["name"] for skill in home.report()["skills"]]
    pages = [home.run("report", "--markdown", *more).out for more in ([], ["--unused"])]
    for words in (["triage"], *(["reflect", name, "--send", "--save"] for name in names)):
        answer = json.loads(home.run(*words, "--json").out or "{}")
        pages += [draft["body"].partition("<sub>")[0] for draft in answer.get("drafts", ())]
    home.run("observe", "--sessions")
    files = [*home.project.glob(".skill-feedback/*.md"), *home.project.rglob("report-latest.md")]
    pages += [file.read_text() for file in files]
    ledger = (home.project / ".claude/rewards/ledger.md").read_text()
    pages += re.findall(r"### P-.*?(?=\n#|\Z)", ledger, re.DOTALL)
    assert sum("zq" in page for page in pages) >= 5 and "### P-" in pages[-1]
    for page in map(MarkdownIt("commonmark").enable("table").render, pages):
        assert not re.search(r"<img|<a |<strong>c<|<h1>FORGED", page), page
