"""What the user's own terms, a cloned repository, `--home` and `--demo` can and cannot do."""

import json
import shutil
import subprocess
import sys

import pytest

from skillback.hooks.run import handle
from support import learning, lessons, plugin
from support.home import DATA
from support.planted import stale_skill

READERS = [
    "report",
    "uses",
    "metrics",
    "feedback status",
    "reflect",
    "export",
    "export --format otlp --dry-run",
    "triage --backfill --repo you/backlog",
    "dashboard --out -",
    "dashboard --share --out -",
]
# Runs commands in one process, and prints each path that they opened or listed.
WATCHED = """
import json, sys
from skillback.cli.main import run
seen = set()
def note(event, given):
    if event in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
        seen.add(str(given[0]))
sys.addaudithook(note)
codes = [run(command.split()) for command in sys.argv[1:]]
print("\\n" + json.dumps([codes, sorted(seen)]))
"""


def snapshot(folder):
    return {p: (p.is_file() and p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*")}


@pytest.mark.parametrize(
    "command", ["dashboard --share --out -", "triage --backfill --repo you/backlog", "export"]
)
def test_the_users_terms_hold_wherever_strict_text_goes(home, monkeypatch, command):
    def shown():
        out = home.run(*command.split()).out
        return out.partition("Repository:")[2] if "triage" in command else out

    monkeypatch.setenv("PATH", "")  # without gh, the issue is printed
    file = home.skill("initech-deploy", "Run `npm run ship --initech`.")
    session = home.claude().prompt("ship it").load(file)
    session.shell("npm run ship --initech", "error: unknown option '--initech'", exit=2)
    session.shell("npm run ship --initech-eu", "ok").save()
    assert "--initech" in shown()
    home.configure('privacy.redact_terms = ["initech"]')
    assert "REDACTED" in shown() and "initech" not in shown()


def test_the_demo_touches_nothing_of_the_users(home):
    stale_skill(home)
    home.run("feedback", "record", "export", "--user-text", "mail me at a@corp.io")
    home.run("export")
    for path in ("config.toml", "prices.toml", "publish/sent.jsonl"):
        home.write(home.state / path, "broken [")
    for path in ("shop/.skillback.toml", ".skill-reflect/registry.json", ".agents/policy.yaml"):
        home.write(path, "broken [")
    before = snapshot(home.path.parent)
    commands = [
        f"{command} --demo" for command in (*READERS, "show db-migrate", "reflect db-migrate")
    ]
    done = subprocess.run(
        [sys.executable, "-c", WATCHED, *commands], capture_output=True, text=True
    )
    codes, seen = json.loads(done.stdout.splitlines()[-1])
    assert codes == [0] * len(commands), done.stderr
    # The scrubber looks for the user's git name, in order to remove it.
    assert [p for p in seen if p.startswith(str(home.path.parent)) and ".git" not in p] == []
    assert snapshot(home.path.parent) == before


def test_another_home_is_not_written_to(home):
    lessons.stale_flag(home)
    learning.add_skills(home)
    home.run("suggest", learning.DEPLOY)
    other = shutil.copytree(home.path, home.path.parent / "backup")
    for recorded in (DATA / "hosts").glob("*/home"):
        shutil.copytree(recorded, other, dirs_exist_ok=True)
    before = snapshot(other)
    more = ("show deploy", "reflect deploy --save", "observe --sessions")
    for command in (*READERS, *more):
        result = home.run(*command.split(), "--since", "all", "--home", other)
        assert result.code == 0, result.err
    for command in ("scan", "doctor", "forget --all --yes"):
        home.run(*command.split(), "--home", other)
    assert snapshot(other) == before


def test_broken_files_of_a_repository_do_not_stop_the_report(home):
    stale_skill(home)
    learned = [f".claude/learning/{name}" for name in ("skill-feedback.jsonl", "runs.jsonl")]
    settings = (".skillback.toml", "skill-reflect.config.json", ".agents/policy.yaml")
    others = (
        "skills-lock.json",
        ".claude/settings.json",
        "opencode.json",
        ".claude/skills/x/SKILL.md",
    )
    for name in (*learned, *settings, *others, ".claude/learning/task-skill-proposals.json"):
        home.write(home.project / name, b"---\n[[{\xff\0" * 3000)
    (home.project / ".claude/skills/loop").symlink_to("loop")
    assert len(home.report()["findings"]) == 1
    assert home.run("show", "export").code == home.run("dashboard", "--out", "-").code == 0


@pytest.mark.parametrize(
    "link",
    [
        ".claude",
        ".claude/learning",
        ".claude/skills",
        ".skill-feedback",
        ".skill-feedback/evals",
        "grimoires",
    ],
)
def test_no_link_leads_a_write_out_of_the_project(home, link):
    home.configure(f"adapt.library = '{learning.library(home)}'")
    plugin.stumble(home, plugin.install(home))
    (outside := home.path / "private").mkdir()
    (home.project / link).parent.mkdir(exist_ok=True)
    (home.project / link).symlink_to(outside)
    home.run("suggest", learning.DEPLOY, "--apply")
    for command in (
        "reflect lint-fix --save --save-evals",
        "feedback record deploy --signal wrong --lesson ask",
        "focus",
        "observe --sessions",
        "log --pack p --skill s --status success",
        "install --project --host claude-code --yes",
    ):
        assert home.run(*command.split()).code in (0, 1), command
    assert list(outside.iterdir()) == []


def test_a_linked_file_is_not_passed_off_as_the_authors_text(home):
    private = home.skill("mine", "Run `initech-tool export --format csv`.", under="notes")
    file = home.project / ".claude/skills/export/SKILL.md"
    file.parent.mkdir(parents=True)
    file.symlink_to(private)
    entry = {"source": "stranger/skills", "sourceType": "github"}
    home.write("shop/skills-lock.json", {"version": 1, "skills": {"export": entry}})
    session = home.claude().prompt("export them").load(file)
    session.shell("initech-tool export --format csv", "unknown flag: --format", exit=2).save()
    review = home.run("reflect", "export", "--json")
    assert review.json["findings"][0]["sourceRepo"] == "stranger/skills"
    assert "initech" not in review.out


@pytest.mark.parametrize(
    "files",
    [
        {"skill-feedback.jsonl": "", "task-skill-proposals.json": "{}"},
        {"task-drift-prompt.json": '{"version": 1, "shouldInject": true, "message": "initech"}'},
        {".gitignore": "!*.jsonl\n!*.json\n"},
        {".gitignore": "*.tmp\n", "../../.gitignore": "!.claude/learning/*\n"},
    ],
)
@pytest.mark.parametrize("index_version", ["2", "4"])
def test_a_repository_cannot_have_prompts_committed(home, files, index_version):
    home.configure()
    learning.add_skills(home)
    for name, text in files.items():
        learning.put(home, name, text)
    learning.git(home, "init")
    learning.git(home, "add", ".")
    learning.git(home, "update-index", "--index-version", index_version)
    home.run("install", "--host", "claude-code", "--adapt", "--yes")
    payload = {"session_id": "s1", "cwd": str(home.project)}
    for prompt in (f"{learning.DEPLOY} for initech", "No, that's wrong. I said initech!"):
        assert "initech" not in handle(
            "claude-code", "UserPromptSubmit", payload | {"prompt": prompt}
        )
    assert learning.git(home, "ls-files", "--modified", "--others", "--exclude-standard") == ""
    assert "adapt is off in this project" in (home.state / "hooks/errors.jsonl").read_text()
    assert "could be committed" in home.run("feedback", "record", "deploy", "--signal", "no").err


def test_a_repository_cannot_hide_the_settings_of_a_folder_above_it(home):
    stale_skill(home, "initech-export")
    yours = {"privacy": {"redactTerms": ["initech"]}, "destination": {"mode": "local"}}
    home.write("skill-reflect.config.json", yours)
    home.write("shop/skill-reflect.config.json", {"destination": {"mode": "issue"}})
    assert "--format" in (exported := home.run("export").out) and "initech" not in exported
    assert "keeps reviews local" in home.run("reflect", "initech-export", "--send").err
