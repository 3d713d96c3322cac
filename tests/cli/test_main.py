import re
import shlex

import click
import pytest

from skillback import __version__
from skillback.cli.main import skillback


def test_version(home):
    assert home.spawn("--version").out == f"skillback {__version__}\n"


def test_a_mistyped_command_gets_the_nearest(home):
    result = home.run("reprot")
    assert result.code == 2
    assert "Did you mean 'report'?" in result.err


def commands(group=skillback, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


COMMANDS = dict(commands())


@pytest.mark.parametrize("path", COMMANDS, ids=" ".join)
def test_each_help_has_an_example_with_flags_that_exist(home, path):
    examples = re.search(r"Examples?:\n(.*?)\n\n", home.run("help", *path).out, re.S)[1]
    calls = re.findall(r"skillback (?!--)([^|<>)\n]+)", examples.replace("\\\n", " "))
    assert calls
    for words in map(shlex.split, calls):
        called = tuple(words[:2]) if tuple(words[:2]) in COMMANDS else (words[0],)
        flags = {flag for option in COMMANDS[called].params for flag in option.opts}
        assert called[: len(path)] == path
        assert {word for word in words if word.startswith("--")} <= flags


def test_every_command_that_a_person_runs_takes_json():
    without = {
        path
        for path, command in COMMANDS.items()
        if not any("--json" in option.opts for option in command.params)
    }
    assert without == {("feedback",), ("ledger",), ("mcp",), ("hook",), ("completion",)}


@pytest.mark.parametrize(
    ("line", "key"),
    [
        ("event --skill a --event start", "written"),
        ("log --pack shop --skill a --status success", "written"),
        ("dashboard", "file"),
        ("export --demo", "rows"),
        ("scrub -", "redactions"),
    ],
)
def test_json_is_one_object(home, line, key):
    answer = home.run(*line.split(), "--json", stdin="mail ann@corp.example").json
    assert answer["schema"] == 1 and answer[key]
    assert "ann@" not in str(answer)


@pytest.mark.parametrize("mistake", ["--event=never", "--unknown"])
def test_json_says_when_an_event_was_not_written(home, mistake):
    result = home.run("event", "--skill", "a", mistake, "--json")
    assert (result.code, result.json["written"]) == (0, False)


@pytest.mark.parametrize(("command", "code"), [("report", 2), ("ledger list", 1)])
def test_wrong_usage_reads_like_any_other_error(home, command, code):
    result = home.run(*command.split(), "--since", "soon")
    assert result.code == code
    assert result.err.startswith("error: ")
    assert result.err.endswith(f"\nSee `skillback {command} --help`.\n")


def test_a_host_goes_by_other_tools_words_too(home):
    home.claude().prompt("go").load(home.skill("deploy")).say("Done.").save()
    assert len(home.run("uses", "--host", "Claude", "--json").json["uses"]) == 1
    assert home.run("uses", "--host", "codex-cli", "--json").json["uses"] == []
