"""A command file is a skill, and typing it is a use. So is a load that fails, in its way."""

import json

import pytest

from support.writers import GeminiWriter

BODY = "Ship $ARGUMENTS to the shop's staging cluster.\n\nRun `shipctl push --env staging`."
PLAIN = (
    "Ship the current branch to the shop's staging cluster.\n\nRun `shipctl push --env staging`."
)
STALE = ("shipctl push --env staging", "error: unknown flag: --env", 2)
GOOD, FIXED = "shipctl push --environment staging", "Run `shipctl push --environment staging`."


def named(session, name, arguments=""):
    return session.prompt(
        f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        f"<command-args>{arguments}</command-args>"
    )


def typed(session, name, body, arguments=""):
    text = body.replace("$ARGUMENTS", arguments)
    return named(session, name, arguments).user([{"type": "text", "text": text}], isMeta=True)


def used(home):
    return [(use["skill"], use["trigger"]) for use in home.uses("--since", "all")]


def patched(home):
    (finding,) = home.report("--since", "all")["findings"]
    return finding["skill"], finding["location"]["line"], finding["replacement"]


@pytest.mark.parametrize(
    ("path", "name"),
    [
        (".claude/commands/ship.md", "ship"),
        ("shop/.claude/commands/ship.md", "ship"),
        ("shop/.claude/commands/ops/ship.md", "ops:ship"),
    ],
)
def test_claude_code(home, path, name):
    home.write(path, f"---\ndescription: Ships.\n---\n{BODY}\n")
    typed(home.claude(), name, BODY, "the cart").shell(*STALE).shell(GOOD).save()
    assert used(home) == [(name, "user")]
    assert patched(home) == (name, 6, FIXED)


def test_one_whose_file_is_gone_gets_its_patch_from_the_text_that_loaded(home):
    typed(home.claude(), "ship", BODY, "the cart").shell(*STALE).shell(GOOD).save()
    assert patched(home) == ("ship", None, FIXED)
    assert f"+{FIXED}" in home.run("show", "ship", "--patch").out


def test_one_that_was_rewritten_as_a_skill_is_one_row(home):
    typed(home.claude(), "ship", BODY).save()
    home.claude().load(home.skill("ship", "Tag, then wait.", under="shop/.claude/skills")).save()
    assert [(each["name"], each["uses"]) for each in home.report()["skills"]] == [("ship", 2)]


def test_built_in_commands_are_no_uses(home):
    session = typed(home.claude(), "init", "Please analyze this codebase and write CLAUDE.md.")
    typed(session, "review", "You are an expert code reviewer. Follow these steps:")
    named(session, "model").user("<local-command-stdout>Set model</local-command-stdout>").save()
    assert used(home) == []


def test_a_command_of_ones_own_with_a_built_in_name(home):
    typed(home.claude(), "review", BODY).save()
    home.write(".claude/commands/init.md", PLAIN)
    typed(home.claude(), "init", PLAIN).save()
    assert sorted(used(home)) == [("init", "user"), ("review", "user")]


def test_an_unused_command_is_listed_and_suggested(home):
    home.write(".claude/commands/ship.md", f"---\ndescription: Deploy to staging.\n---\n{BODY}")
    home.claude().prompt("hello").say("Hello.").save()
    assert "ship" in home.run("--unused").out
    assert "ship" in home.run("suggest", "deploy this to staging").out


def test_arguments_that_were_left_empty_are_no_edit(home):
    for arguments in ("the cart", "", "the search page", ""):
        typed(home.claude(), "ship", BODY, arguments).shell(GOOD).save()
    assert [v["uses"] for v in home.run("show", "ship", "--json").json["versions"]] == [4]


def test_an_argument_that_is_also_a_word_of_the_text_is_no_edit(home):
    for arguments in ("patch", "minor"):
        typed(home.claude(), "bump", "Bump $ARGUMENTS: {patch|minor|major}.", arguments).save()
    assert [v["uses"] for v in home.run("show", "bump", "--json").json["versions"]] == [2]


def test_gemini(home):
    home.write(
        ".gemini/commands/ops/ship.toml", f'description = "Ships."\nprompt = """\n{PLAIN}"""'
    )
    session = home._session(GeminiWriter, None, None).prompt(PLAIN)
    session.records[-1]["displayContent"] = [{"text": "/ops:ship"}]
    session.shell(*STALE).shell(GOOD).save()
    assert used(home) == [("ops:ship", "user")]
    assert patched(home) == ("ops:ship", 5, FIXED)


def test_codex_records_only_the_text(home):
    home.write(".codex/prompts/ship.md", BODY)
    home.codex().prompt(BODY.replace("$ARGUMENTS", "the cart")).shell(*STALE).shell(GOOD).save()
    home.codex().prompt("Ship the cart to staging.").shell(*STALE).save()
    assert used(home) == [("prompts:ship", "user")]
    assert patched(home) == ("prompts:ship", 3, FIXED)


def test_cursor(home):
    block = f"--- Cursor Command: ship.md ---\n{PLAIN}\n--- End Command ---"
    text = f"<cursor_commands>\n{block}\n</cursor_commands>\n<user_query>\n/ship\n</user_query>"
    line = {"role": "user", "message": {"content": [{"type": "text", "text": text}]}}
    home.write(".cursor/projects/shop/agent-transcripts/c1/c1.jsonl", json.dumps(line) + "\n")
    assert used(home) == [("ship", "user")]


def test_kiro(home):
    home.write("shop/.kiro/prompts/ship.md", PLAIN)
    line = {"kind": "Prompt", "data": {"content": [{"kind": "text", "data": "@ship the cart"}]}}
    home.write(".kiro/sessions/cli/s1.jsonl", json.dumps(line) + "\n")
    home.write(".kiro/sessions/cli/s1.json", {"cwd": str(home.project)})
    assert used(home) == [("ship", "user")]


INLINE = "# Ship\n\nState: !`shipctl status --all`"
REFUSED = 'Shell command failed for pattern "!`shipctl status --all`": unknown flag: --all'


def fails_typed(session):
    named(session, "ship").user(f"<local-command-stderr>Error: {REFUSED}</local-command-stderr>")


def fails_called(session):
    session.prompt("ship it").call("Skill", {"skill": "ship"}, REFUSED, error=True)


@pytest.mark.parametrize("fail", [fails_typed, fails_called])
def test_a_load_that_fails_is_evidence_and_the_skill_is_not_unused(home, fail):
    home.skill("ship", INLINE)
    for expected in ("leads", "findings"):
        fail(session := home.claude())
        session.save()
        report = home.report()
        assert [each["location"]["line"] for each in report[expected]] == [8]
        assert report["skills"][0]["seen"] in ("did not load", "needs a fix")
        assert "ship" not in home.run("--unused").out
