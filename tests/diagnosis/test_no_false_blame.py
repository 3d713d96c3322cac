"""Failures that happen under a skill and are not its fault, even when they keep happening."""

import pytest

BODY = """# Work
Run `pytest -q`, `ruff check .`, `npm run build` and `grep -rn TODO src`.
Run `acme deploy <service> --env prod`, then `curl -f https://status.example.com/health`.
Validate with `python scripts/validate.py <folder>`.
Convert with `python scripts/convert.py <file>`.
Check that it is there with `command -v acme || echo missing`.
Never run `acme deploy --now`; `acme wipe` is gone.
Run `git commit -m "<message>"` and `git push`.

## Prerequisites
- `terraform` 1.9

Run `terraform plan`.

```bash
# Wrong:
acme sync --old
```
"""

TRACE = 'Traceback (most recent call last):\n  File "{}", line 9, in <module>\n{}'

# The calls of one use: a command, its output and its exit code.
ALWAYS_HARMLESS = {
    "a red test": [("pytest -q", "FAILED tests/test_a.py::test_b\n1 failed, 3 passed", 1)],
    "a red test that quotes an error": [
        ("pytest -q", "E  error: unrecognized arguments: -q\n1 failed in 0.2s", 1)
    ],
    "a test that cannot import the project": [
        (
            "pytest -q",
            "tests/test_a.py:1: in <module>\nE   ModuleNotFoundError: No module named 'shop'",
            2,
        )
    ],
    "a linter's findings": [("ruff check .", "a.py:1:1: F401 unused import\nFound 1 error.", 1)],
    "a compiler's findings": [
        ("npm run build", "a.ts(3,1): error TS2304: Cannot find name 'x'.", 2)
    ],
    "a bundled validator's findings": [
        ("python {skill}/scripts/validate.py src", '{"status": "fail", "findings": [1]}', 1)
    ],
    "a bundled validator that reports a missing file": [
        ("python {skill}/scripts/validate.py src", "error: Missing required file: module.yaml", 1)
    ],
    "a search with no match": [("grep -rn TODO src", "", 1)],
    "a probe": [("ls build", "ls: cannot access 'build': No such file or directory", 2)],
    "a guarded probe": [("command -v acme || echo missing", "missing", 0)],
    "an outage": [
        ("curl -f https://status.example.com/health", "curl: (6) Could not resolve host", 6)
    ],
    "a server error": [("acme deploy cart --env prod", "Error: HTTP 503", 1)],
    "a rejected push": [
        ("git push", "! [rejected] main -> main (fetch first)\nerror: failed to push some refs", 1)
    ],
    "nothing to commit": [('git commit -m "x"', "nothing to commit, working tree clean", 1)],
    "the user's missing file": [
        (
            "python {skill}/scripts/convert.py orders.csv",
            TRACE.format(
                "{skill}/scripts/convert.py",
                "FileNotFoundError: [Errno 2] No such file or directory: 'orders.csv'",
            ),
            1,
        )
    ],
    "the project's code, run by the skill's script": [
        (
            "python {skill}/scripts/convert.py a",
            TRACE.format("/srv/shop/cart.py", "NameError: x"),
            1,
        )
    ],
    "a log that quotes an error": [("cat ci.log | tail", "acme: unknown flag: --env", 0)],
    "a history that quotes an error": [
        ("git log --oneline | head", "1a2b3c fix unknown option --oneline in the parser", 0)
    ],
    "a requirement that the skill states": [
        ("terraform plan", "terraform: command not found", 127)
    ],
    "a guessed path": [
        (
            "git diff src/a.py",
            "fatal: ambiguous argument 'src/a.py': unknown revision or path",
            128,
        ),
        ("cd .. && git diff src/a.py", "", 0),
    ],
}

HARMLESS_ONCE = {
    "a flag that the agent made up": [
        ("acme deploy cart --env prod --yes", "unknown flag: --yes", 1),
        ("acme deploy cart --env prod", "", 0),
    ],
    "the agent's typo": [("acme deplyo cart --env prod", "unknown command 'deplyo'", 1)],
    "a value that the agent filled in": [
        ("acme deploy crat --env prod", "invalid argument 'crat'", 1)
    ],
    "an argument that the agent left out": [
        ("acme deploy cart", 'required flag(s) "env" not set', 1),
        ("acme deploy cart --env prod", "", 0),
    ],
    "the same flag on another subcommand": [("acme logs --env prod", "unknown flag: --env", 1)],
    "a form that the skill warns against": [("acme deploy --now", "unknown flag: --now", 1)],
    "a command that the skill says is gone": [("acme wipe", "unknown command 'wipe'", 1)],
    "an example of what not to do": [("acme sync --old", "unknown flag: --old", 1)],
    "a line that works at the second try": [
        ("acme deploy cart --env prod", "unknown flag: --env", 1),
        ("git checkout main", "", 0),
        ("acme deploy cart --env prod", "", 0),
    ],
    "a script run from the wrong folder": [
        (
            "python scripts/convert.py a",
            "python: can't open file '/srv/scripts/convert.py': No such file or directory",
            2,
        ),
        ("python {skill}/scripts/convert.py a", "", 0),
    ],
    "the agent's own quoting": [
        (
            'git commit -m "it"s"',
            "bash: -c: line 1: unexpected EOF while looking for matching `\"'",
            2,
        )
    ],
}


def play(home, calls, sessions):
    skill = home.skill("work", BODY)
    for _ in range(sessions):
        session = home.claude().prompt("Do the work.").load(skill)
        for command, output, code in calls:
            folder = str(skill.parent)
            session.shell(
                command.replace("{skill}", folder), output.replace("{skill}", folder), code
            )
        session.save()
    return home.report()


@pytest.mark.parametrize("case", ALWAYS_HARMLESS)
def test_never_a_finding(home, case):
    report = play(home, ALWAYS_HARMLESS[case], sessions=5)
    assert report["findings"] == []
    assert report["skills"][0]["state"] == "healthy"


@pytest.mark.parametrize("case", HARMLESS_ONCE)
def test_once_is_no_finding(home, case):
    assert play(home, HARMLESS_ONCE[case], sessions=1)["findings"] == []
    assert not home.uses()[0]["blamed"]


def test_a_push_that_needs_a_pull_first_is_the_teams_doing(home):
    rejected = ALWAYS_HARMLESS["a rejected push"]
    assert (
        play(home, [*rejected, ("git pull --rebase", "", 0), ("git push", "", 0)], 5)["findings"]
        == []
    )


def test_the_users_own_rule_is_no_failure_and_at_most_a_lead(home):
    skill = home.skill("clean", "Run `rm -r build`.")
    for _ in range(4):
        session = home.claude().load(skill)
        session.call(
            "Bash", {"command": "rm -r build"}, "Hook PreToolUse:Bash denied this tool", error=True
        ).save()
    report = home.report()
    assert report["findings"] == []
    assert [lead["reason"] for lead in report["leads"]] == [
        "A rule or hook of the user's refused it."
    ]
    assert {use["failed_calls"] for use in home.uses()} == {0}


def test_a_flag_that_the_user_typed_is_not_a_gap(home):
    skill = home.skill("work", BODY)
    for _ in range(4):
        session = home.claude().prompt("Deploy with --dry please").load(skill)
        session.shell("acme deploy a --env prod --dry", "unknown flag: --dry", exit=1)
        session.shell("acme deploy a --env prod --dry-mode").save()
    assert home.report()["findings"] == []


def test_a_program_that_is_missing_everywhere_is_the_machines_fault(home):
    skill = home.skill("gen", "Run `python gen.py`.")
    missing = ("python gen.py", "bash: python: command not found", 127)
    home.claude().load(skill).shell(*missing).save()
    assert len(home.report()["findings"]) == 1
    for _ in range(5):
        home.claude().prompt("Go").shell(*missing).save()
    assert home.report()["findings"] == []
