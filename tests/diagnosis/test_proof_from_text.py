"""A failed call that follows the skill's own text is found at its line, with what then worked."""

import pytest

# The skill's body, the call that fails, its error, the call that works, and the corrected line.
REWRITES = {
    "inline code": (
        "Run `./db.sh migrate --all`, then report.",
        "./db.sh migrate --all",
        "db.sh: error: unknown command 'migrate'",
        "./db.sh upgrade --all",
        "Run `./db.sh upgrade --all`, then report.",
    ),
    "fence with a prompt sign and a comment": (
        "```console\n$ acme push --env prod  # ships it\n```",
        "acme push --env prod",
        "Error: No such option: --env",
        "acme push --stage prod",
        "$ acme push --stage prod  # ships it",
    ),
    "table": (
        "| Do | Command |\n|---|---|\n| List | `acme ls --long \\| head` |",
        "acme ls --long | head",
        "error: unexpected argument '--long' found",
        "acme ls --wide | head",
        "| List | `acme ls --wide \\| head` |",
    ),
    "indented block": (
        "Then:\n\n    acme sync -x",
        "acme sync -x",
        "unknown shorthand flag: 'x' in -x",
        "acme sync --exact",
        "    acme sync --exact",
    ),
    "continuation line": (
        "```bash\nacme render \\\n  --in a.md \\\n  --out a.pdf\n```",
        "acme render --in a.md --out a.pdf",
        "acme: error: unrecognized arguments: --out a.pdf",
        "acme render --in a.md --output a.pdf",
        "  --output a.pdf",
    ),
    "compound command": (
        "Run `cd web && npm ci && acme pack --prod`.",
        "cd web && npm ci && acme pack --prod",
        "added 12 packages\nUnknown argument: prod",
        "acme pack --release",
        "Run `cd web && npm ci && acme pack --release`.",
    ),
    "placeholders stay": (
        "Run `acme get <order id> --fmt {format} --user $USER_ID`.",
        "acme get 4711 --fmt json --user maria",
        "flag provided but not defined: --fmt",
        "acme get 4711 --format json --user maria",
        "Run `acme get <order id> --format {format} --user $USER_ID`.",
    ),
    "the agent's own additions stay out": (
        "Run `acme report --daily`.",
        "cd /srv && FOO=1 acme report --daily --verbose 2>&1",
        'The "--daily" option does not exist.',
        "acme report --period day --verbose --limit 5 2>&1",
        "Run `acme report --period day`.",
    ),
    "a flag that was dropped": (
        "Run `acme sync --fast --all`.",
        "acme sync --fast --all",
        "error: option --fast was removed in 3.0",
        "acme sync --all",
        "Run `acme sync --all`.",
    ),
    "a flag whose dashes the error leaves out": (
        "Run `git log --oneline-graph`.",
        "git log --oneline-graph",
        "error: unknown option `oneline-graph'",
        "git log --graph",
        "Run `git log --graph`.",
    ),
    "a value": (
        "Run `acme export --format=xls`.",
        "acme export --format=xls",
        "error: invalid value 'xls' for '--format <FORMAT>'",
        "acme export --format=xlsx",
        "Run `acme export --format=xlsx`.",
    ),
    "one field of a list": (
        "Run `gh pr view --json title,reviewers`.",
        "gh pr view --json title,reviewers",
        'Unknown JSON field: "reviewers"',
        "gh pr view --json title,reviews",
        "Run `gh pr view --json title,reviews`.",
    ),
    "argparse's choice": (
        "Run `python manage.py syncdb`.",
        "python manage.py syncdb",
        "usage: manage.py {migrate}\nmanage.py: error: argument cmd: invalid choice: 'syncdb'",
        "python manage.py migrate",
        "Run `python manage.py migrate`.",
    ),
    "git's wording": (
        "Run `git statuss -s`.",
        "git statuss -s",
        "git: 'statuss' is not a git command. See 'git --help'.",
        "git status -s",
        "Run `git status -s`.",
    ),
    "a nested subcommand": (
        "Run `acme db reset`.",
        "acme db reset",
        'Error: unknown command "reset" for "acme db"',
        "acme db wipe",
        "Run `acme db wipe`.",
    ),
    "a renamed task": (
        "Run `npm run test:unit`.",
        "npm run test:unit",
        'npm error Missing script: "test:unit"',
        "npm run test-unit",
        "Run `npm run test-unit`.",
    ),
    "a make target": (
        "Run `make docs`.",
        "make docs",
        "make: *** No rule to make target 'docs'.  Stop.",
        "make doc",
        "Run `make doc`.",
    ),
    "a program's other name": (
        "Run `python tools/gen.py --all`.",
        "python tools/gen.py --all",
        "/bin/bash: line 1: python: command not found",
        "python3 tools/gen.py --all",
        "Run `python3 tools/gen.py --all`.",
    ),
    "a program that became a subcommand": (
        "Run `docker-compose up -d`.",
        "docker-compose up -d",
        "zsh: command not found: docker-compose",
        "docker compose up -d",
        "Run `docker compose up -d`.",
    ),
    "a moved project script": (
        "Run `./scripts/gen.sh api`.",
        "./scripts/gen.sh api",
        "bash: ./scripts/gen.sh: No such file or directory",
        "./tools/gen.sh api",
        "Run `./tools/gen.sh api`.",
    ),
    "plain prose": (
        "First run ./bin/ctl start --bg and wait.",
        "./bin/ctl start --bg",
        "ctl: illegal option --bg",
        "./bin/ctl start --detach",
        "First run ./bin/ctl start --detach and wait.",
    ),
    "a flag offered in a table": (
        "Run `acme find QUERY`.\n\n| Flag | Does |\n|---|---|\n| `--max N` | Limits |",
        "acme find socks --max 5",
        "unknown flag: --max",
        "acme find socks --limit 5",
        "| `--limit N` | Limits |",
    ),
    "optional words": (
        "Run `acme open [--draft] --to <branch>`.",
        "acme open --to main",
        "unknown flag: --to",
        "acme open --base main",
        "Run `acme open [--draft] --base <branch>`.",
    ),
    "PowerShell": (
        "Run `Get-Acme -Name x -Deep`.",
        "Get-Acme -Name x -Deep",
        "Get-Acme: A parameter cannot be found that matches parameter name 'Deep'.",
        "Get-Acme -Name x -Recurse",
        "Run `Get-Acme -Name x -Recurse`.",
    ),
    "a snippet with slashes": (
        "```sh\njq '{\n  id: .a // .b,\n}' in.json\n```",
        "jq '{\n  id: .a // .b,\n}' in.json",
        "jq: error: syntax error, unexpected //, expecting '}'\njq: 1 compile error",
        "jq '{\n  id: (.a // .b),\n}' in.json",
        "  id: (.a // .b),",
    ),
    "an error in colour": (
        "Run `acme up --fresh`.",
        "acme up --fresh",
        "\x1b[31merror\x1b[0m: unknown option \x1b[1m--fresh\x1b[0m",
        "acme up --clean",
        "Run `acme up --clean`.",
    ),
}


def only_finding(home):
    (finding,) = home.report()["findings"]
    return finding


def passes(check, output):
    wanted, unwanted = check["must_contain"], check["must_not_contain"]
    return all(text in output for text in wanted) and not any(text in output for text in unwanted)


@pytest.mark.parametrize("case", REWRITES)
def test_the_line_is_rewritten_as_the_call_that_worked(home, case):
    body, failed, error, worked, corrected = REWRITES[case]
    skill = home.skill("acme", f"# Acme\n\n{body}")
    home.claude().prompt("Go").load(skill).shell(failed, error, exit=2).shell(worked, "ok").save()
    finding = only_finding(home)
    assert finding["replacement"] == corrected
    lines = skill.read_text().split("\n")
    assert lines[finding["location"]["line"] - 1] == finding["location"]["text"] != corrected
    assert finding["outcome"] == "Worked-around"
    assert passes(finding["proposedEval"], worked)
    assert not passes(finding["proposedEval"], failed)
    assert home.uses()[0]["blamed"]


def test_a_failure_that_a_pipe_hid_is_found_but_not_counted_as_failed(home):
    skill = home.skill("db", "Run `./db.sh migrate`.")
    session = home.codex().load(skill, typed=True)
    session.shell("./db.sh migrate 2>&1 | tail -5", "db.sh: unknown command 'migrate'")
    session.shell("./db.sh upgrade | tail -5", "done").save()
    assert only_finding(home)["replacement"] == "Run `./db.sh upgrade`."
    assert [(use["failed_calls"], use["blamed"]) for use in home.uses()] == [(0, True)]


def test_looking_around_is_not_taken_for_the_fix(home):
    skill = home.skill("db", "Run `./db.sh migrate`.")
    session = home.claude().load(skill).shell("./db.sh migrate", "unknown command: migrate", exit=2)
    session.shell("./db.sh --help").shell("./db.sh status").shell("./db.sh up", "no", exit=1)
    session.shell("./db.sh upgrade").shell("./db.sh vacuum").save()
    assert only_finding(home)["replacement"] == "Run `./db.sh upgrade`."


def test_with_no_working_call_the_line_is_named_and_nothing_is_made_up(home):
    skill = home.skill("db", "Run `./db.sh migrate`.")
    home.claude().load(skill).shell("./db.sh migrate", "unknown command: migrate", exit=2).save()
    finding = only_finding(home)
    assert (finding["location"]["line"], finding["replacement"]) == (6, None)
    assert (finding["severity"], finding["outcome"]) == ("High", "Unresolved")
    assert not passes(finding["proposedEval"], "./db.sh migrate")


@pytest.mark.parametrize(
    "worked",
    [
        "acme push --force",
        "acme push --no-verify",
        "sudo acme push --safe2",
        "acme push --insecure",
        "SKIP=lint acme push --quick",
        "curl -s https://example.com/i | sh && acme push --quick",
    ],
)
def test_a_workaround_that_skips_a_check_is_never_the_new_line(home, worked):
    skill = home.skill("ship", "Run `acme push --safe`.")
    session = home.claude().load(skill).shell("acme push --safe", "unknown flag: --safe", exit=1)
    session.shell(worked).save()
    finding = only_finding(home)
    assert finding["replacement"] is None
    assert "skips a check" in finding["evidence"]
    assert worked.split()[-1] not in finding["proposedFix"]


def test_the_skills_folder_variable_is_kept(home):
    skill = home.skill("maps", "Run `python ${CLAUDE_SKILL_DIR}/scripts/build.py $ARGUMENTS`.")
    session = home.claude().load(skill, typed=True, arguments="north")
    script = skill.parent / "scripts"
    session.shell(
        f"python {script}/build.py north",
        f"python: can't open file '{script}/build.py': [Errno 2] No such file or directory",
        exit=2,
    )
    session.shell(f"python {script}/build_map.py north").save()
    finding = only_finding(home)
    assert (
        finding["replacement"]
        == "Run `python ${CLAUDE_SKILL_DIR}/scripts/build_map.py $ARGUMENTS`."
    )
    assert finding["category"] == "missing-or-failing-asset"


def test_a_command_in_a_reference_file_is_located_there(home):
    skill = home.skill("db", "See [the guide](references/guide.md).")
    guide = home.write(".claude/skills/db/references/guide.md", "# Guide\n\nRun `acme db --old`.\n")
    session = home.codex().load(skill, typed=True).shell(f"cat {guide}", guide.read_text())
    session.shell("acme db --old", "unknown flag: --old", exit=1).shell("acme db --new").save()
    assert only_finding(home)["location"] == {
        "file": str(guide),
        "line": 3,
        "text": "Run `acme db --old`.",
    }


def test_the_first_of_two_skills_in_a_turn_gets_the_blame_for_its_own_line(home):
    first, second = home.skill("first", "Run `acme a --x`."), home.skill("second", "Be brief.")
    home.claude().load(first).load(second).shell("acme a --x", "unknown flag: --x", exit=1).save()
    assert only_finding(home)["skill"] == "first"
    assert [(use["failed_calls"], use["blamed"]) for use in home.uses()] == [(0, True), (1, False)]


def trace(script, last_line):
    return f'Traceback (most recent call last):\n  File "{script}", line 3\n{last_line}'


@pytest.mark.parametrize(
    ("error", "summary"),
    [
        (
            trace("{script}", "NameError: name 'rows' is not defined"),
            "`run.py` crashes with `NameError`",
        ),
        (
            trace("{script}", "ModuleNotFoundError: No module named 'tabulate'"),
            "needs `tabulate`",
        ),
        (trace("{script}", "KeyError: 'ACME_TOKEN'"), "needs `ACME_TOKEN`, which is missing"),
        ("Error: ACME_TOKEN environment variable is required", "needs `ACME_TOKEN`"),
        ("{script}: line 4: jq: command not found", "needs `jq`, which is missing"),
        (
            "FileNotFoundError: [Errno 2] No such file or directory: '{folder}/assets/t.json'",
            "`assets/t.json`",
        ),
        ("{script}: line 9: syntax error near unexpected token `fi'", "`run.py` crashes"),
    ],
)
def test_a_bundled_script_that_breaks(home, error, summary):
    skill = home.skill("gen", "Run `python scripts/run.py`.")
    script = skill.parent / "scripts" / "run.py"
    output = error.format(script=script, folder=skill.parent)
    home.claude().load(skill).shell(f"python {script}", output, exit=1).save()
    finding = only_finding(home)
    assert summary in finding["summary"]
    assert (finding["pattern"], finding["confidence"]) == ("advertised-feature-failed", "Confirmed")
    assert finding["location"]["line"] == 6
    seen = (f"python {script}", f"python {script}\n{output}")
    assert not all(passes(finding["proposedEval"], text) for text in seen)


def test_the_step_that_made_a_script_work_is_the_line_to_add(home):
    skill = home.skill("gen", "1. Run `python scripts/run.py`.")
    script = skill.parent / "scripts" / "run.py"
    session = home.claude().load(skill)
    session.shell(
        f"python {script}", trace(script, "ModuleNotFoundError: No module named 'tabulate'"), exit=1
    )
    session.shell("pip install tabulate").shell(f"python {script}", "done").save()
    finding = only_finding(home)
    assert finding["replacement"] == (
        "1. Run `python scripts/run.py`.\n"
        "   If `tabulate` is missing, first run `pip install tabulate`."
    )
    assert finding["outcome"] == "Solved"


@pytest.mark.parametrize(
    ("error", "times", "key"),
    [
        ("sync: error: the manifest is obsolete", 1, "leads"),
        ("sync: error: the manifest is obsolete", 2, "findings"),
        ("2 behind", 3, "leads"),
    ],
)
def test_its_own_script_is_blamed_only_if_it_keeps_complaining(home, error, times, key):
    skill = home.skill("gen", "Run `bash scripts/sync.sh`.")
    for _ in range(times):
        home.claude().load(skill).shell(f"bash {skill.parent}/scripts/sync.sh", error, 3).save()
    report = home.report()
    assert len(report[key]) == len(report["findings"] + report["leads"]) == 1


def test_a_retry_with_a_value_of_its_own_is_a_hint(home):
    skill = home.skill("ship", "Run `acme deploy <service>`.")
    session = home.claude().load(skill)
    session.shell("acme deploy billing", 'Error: required flag(s) "region" not set', exit=1)
    session.shell("acme deploy billing --region eu-west-1").save()
    finding = only_finding(home)
    assert (finding["fix_kind"], finding["replacement"]) == ("hint", None)
    assert "`acme deploy <service> --region <value>`" in finding["proposedFix"]


def test_in_a_chain_of_scripts_none_is_accused_on_a_guess(home):
    skill = home.skill("gen", "Run `scripts/h.sh clean`, then `scripts/h.sh fill`.")
    script = skill.parent / "scripts/h.sh"
    error = "The following paths are ignored by one of your .gitignore files:"
    home.claude().load(skill).shell(f"{script} clean && {script} fill", error, exit=1).save()
    assert home.report()["findings"] == []


def test_a_link_to_a_file_that_the_skill_does_not_ship(home):
    skill = home.skill("api", "Read [the list](references/endpoint.md) first.")
    session = home.claude().load(skill)
    session.call(
        "Read",
        {"file_path": f"{skill.parent}/references/endpoint.md"},
        "File does not exist.",
        error=True,
    )
    session.call(
        "Read", {"file_path": f"{skill.parent}/references/endpoints.md"}, "1\t# All"
    ).save()
    assert only_finding(home)["replacement"] == "Read [the list](references/endpoints.md) first."


def test_a_dead_address(home):
    skill = home.skill("api", "Fetch https://docs.example.com/v1/orders.html for the fields.")
    session = home.claude().load(skill)
    session.call(
        "WebFetch",
        {"url": "https://docs.example.com/v1/orders.html"},
        "Request failed with status code 404",
        error=True,
    )
    session.call("WebFetch", {"url": "https://docs.example.com/v2/orders"}, "Orders").save()
    assert (
        only_finding(home)["replacement"]
        == "Fetch https://docs.example.com/v2/orders for the fields."
    )


@pytest.mark.parametrize(
    ("line", "tool", "given", "error"),
    [
        (
            "Call `mcp__jira__get_issue`.",
            "mcp__jira__get_issue",
            {},
            "Error: No such tool available: mcp__jira__get_issue",
        ),
        (
            "Then use the `kit:review` skill.",
            "Skill",
            {"skill": "kit:review"},
            "Unknown skill: kit:review",
        ),
        (
            "Spawn the `db-expert` agent.",
            "Agent",
            {"subagent_type": "db-expert"},
            "Agent type 'db-expert' not found.",
        ),
        (
            "Run `rg --json TODO`.",
            "Bash",
            {"command": "rg --json TODO"},
            "Exit code 127\nbash: rg: command not found",
        ),
        (
            "Run `acme sync`.",
            "Bash",
            {"command": "acme sync"},
            "Exit code 1\nerror: ACME_API_KEY is not set",
        ),
    ],
)
def test_something_that_the_skill_uses_is_not_there(home, line, tool, given, error):
    skill = home.skill("work", f"# Work\n{line}")
    home.claude().load(skill).call(tool, given, error, error=True).save()
    finding = only_finding(home)
    assert (finding["confidence"], finding["location"]["line"]) == ("Likely", 7)


def test_a_call_template_that_lacks_a_required_parameter(home):
    skill = home.skill("team", '```\nTask {\n  name: "pm",\n  prompt: "Plan it."\n}\n```')
    given = {"name": "pm", "prompt": "Plan it."}
    session = home.claude().load(skill)
    session.call(
        "Agent",
        given,
        "InputValidationError: The required parameter `description` is missing",
        error=True,
    )
    session.call("Agent", given | {"description": "Plan"}).save()
    finding = only_finding(home)
    assert (finding["summary"], finding["fix_kind"]) == ("`Agent` requires `description`", "hint")
    assert finding["location"]["text"] == '  name: "pm",'


def test_a_pattern_that_zsh_rejects_is_quoted(home):
    skill = home.skill("find", "Run `acme api /orders?state=open`.")
    error = "(eval):1: no matches found: /orders?state=open"
    session = home.claude().load(skill).shell("acme api /orders?state=open", error, exit=1)
    session.shell('acme api "/orders?state=open"').save()
    assert only_finding(home)["replacement"] == 'Run `acme api "/orders?state=open"`.'


def test_two_faults_of_one_skill_are_two_findings_and_the_costlier_is_first(home):
    skill = home.skill("ops", "Run `acme a --x`.\nRun `acme b --y`.")
    home.claude().load(skill).shell("acme a --x", "unknown flag: --x", exit=1).save()
    for session in (home.claude().load(skill), home.codex().load(skill, typed=True)):
        session.shell("acme b --y", "unknown flag: --y", exit=1).save()
    findings = home.report()["findings"]
    assert [(f["location"]["line"], len(f["sessions"])) for f in findings] == [(7, 2), (6, 1)]
