import hashlib
import json
import os
import re
import subprocess
from datetime import UTC, datetime

import pytest
import yaml

from support.planted import stale_skill
from support.plugin import LINE, REPO, ROOT, install, stumble
from support.programs import need

SPEC_FIELDS = (
    "id skill sourceRepo severity confidence outcome pattern category summary evidence"
    " proposedFix proposedEval".split()
)


@pytest.fixture
def file(home):
    stumble(home, file := install(home))
    return file


def saved(home):
    return sorted((home.project / ".skill-feedback").glob("*.md"))


def header(path):
    return yaml.safe_load(path.read_text().split("---\n")[1])


def test_analysis_gives_the_notice_and_the_line_and_writes_nothing(home, file):
    out = home.run("reflect").out
    assert out.index(f"1.2.0; user scope; from {REPO} (Likely") < out.index("SKILL.md:6")
    assert "+ Run `python3 scripts/lint.py --write --format json`." in out
    assert list(home.project.iterdir()) == []
    (finding,) = home.run("reflect", "lint-fix", "--json").json["findings"]
    assert list(finding) == SPEC_FIELDS and finding["sourceRepo"] == REPO


def test_unnamed_covers_the_latest_sessions_distributed_skills_only(home, file):
    stumble(home, home.skill("mine", LINE))
    assert home.run("reflect", "--json").json["skills"] == []
    assert "(mine) are reviewed only by name" in " ".join(home.run("reflect").out.split())
    assert len(home.run("reflect", "mine", "--json").json["findings"]) == 1


def test_a_named_skill_covers_its_sessions_until_one_is_chosen(home, file):
    second = stumble(home, file)
    home.claude().prompt("again").load(file).say("Nothing to do.").save()
    (skill,) = home.run("reflect", "lint-fix", "--json").json["skills"]
    assert (skill["sessions_reviewed"], skill["sessions_corroborating"]) == (3, 2)
    (skill,) = home.run("reflect", "--session", second.id[-8:], "--json").json["skills"]
    assert (skill["sessions_reviewed"], skill["sessions_corroborating"]) == (1, 1)
    assert "0 sessions fit" in home.run("reflect", "--session", "nonesuch").err


@pytest.mark.parametrize("name", ["skillback-review", "skill-reflect"])
def test_the_reviewers_own_skills_are_never_in_scope(home, name):
    stumble(home, install(home, name))
    assert home.run("reflect", "--json").json["skills"] == []
    assert home.run("reflect", name).code == 1


def test_a_dismissed_or_mended_finding_is_not_reported(home, file):
    home.run("dismiss", home.report()["findings"][0]["id"])
    assert home.run("reflect", "--save", "--json").json["saved"] == []


def test_technical_detail_is_for_own_skills_and_is_never_sent(home, file):
    session = stumble(home, home.skill("mine", LINE))
    detail = ("--detail", "technical-local")
    assert "lint.py" not in home.run("reflect", "mine").out
    (finding,) = home.run("reflect", "mine", *detail, "--save", "--json").json["findings"]
    assert finding["location"] == {"file": "SKILL.md", "line": 6, "text": LINE}
    text = saved(home)[0].read_text()
    assert "scripts/lint.py --write" in text and session.id not in text
    assert header(saved(home)[0])["remote_eligible"] is False
    assert "never sent" in home.run("reflect", "mine", *detail, "--send", "--repo", "a/b").err
    assert "for your own skills" in home.run("reflect", "lint-fix", *detail).err


def test_the_artifact_has_schema_2_and_replaces_no_file(home, file):
    assert home.run("reflect", "--save").code == home.run("reflect", "--save").code == 0
    second, first = saved(home)
    today = datetime.now(UTC).date()
    assert [first.name, second.name] == [f"{today}-quality-lint-fix{n}.md" for n in ("", "-2")]
    assert list(header(first).items()) == [
        ("generated_by", "skill-reflect"),
        ("schema", 2),
        ("date", today),
        ("skill", "quality:lint-fix"),
        ("source_repo", REPO),
        ("install_scope", "user"),
        ("provenance_source", "manifest"),
        ("provenance_confidence", "Likely"),
        ("sessions_reviewed", 1),
        ("review_mode", "artifact"),
        ("detail_level", "strict"),
        ("remote_eligible", True),
        ("consent", "review-only"),
    ]
    assert re.findall("^#.*", first.read_text(), re.MULTILINE) == [
        "# Field feedback for `quality:lint-fix`",
        "## Summary",
        "## Findings",
        "### 1 `lint.py` has no `--fix-all` flag  ·  Medium / Confirmed / Worked-around",
        "## Privacy",
        "## Routing",
    ]
    assert not (home.project / ".skill-feedback" / "evals").exists()


@pytest.mark.parametrize("link", [".skill-feedback", ".skill-feedback/evals/evals.json"])
def test_a_link_in_a_cloned_project_cannot_move_a_write_out_of_it(home, file, link):
    (outside := home.path / "outside").mkdir()
    (home.project / link).parent.mkdir(parents=True, exist_ok=True)
    (home.project / link).symlink_to(outside / "x.json" if "json" in link else outside)
    assert "leads out of" in home.run("reflect", "--save", "--save-evals").err
    assert list(outside.iterdir()) == []


def test_a_link_cannot_move_a_write_into_the_repositorys_own_folder(home, file):
    (hooks := home.project / ".git" / "hooks").mkdir(parents=True)
    (home.project / ".skill-feedback").symlink_to(hooks)
    assert "leads out of" in home.run("reflect", "--save").err
    assert list(hooks.iterdir()) == []


def test_evals_are_saved_in_three_forms_and_merged_once(home, file):
    old = {"id": 7, "prompt": "Lint it.", "assertions": ["It lints"]}
    merged = home.write(
        "shop/.skill-feedback/evals/evals.json", {"skill_name": "lint-fix", "evals": [old]}
    )
    first, second = (home.run("reflect", "--save-evals", "--json").json for _ in range(2))
    assert first["saved"] == second["saved"] and saved(home) == []
    kept, added = json.loads(merged.read_text())["evals"]
    assert (kept, added["id"]) == (old, 8)
    assert added["expectations"] == [
        "The output contains --write",
        "The output does not contain --fix-all",
    ]
    portable = json.loads((merged.parent / "quality-lint-fix.portable.json").read_text())
    assert list(portable) == ["id", "prompt", "must_contain", "must_not_contain"]
    case = merged.parent / f"quality-lint-fix-{portable['id']}"
    assert (case / "prompt.md").read_text().endswith(f"---\n\n{portable['prompt']}\n")
    graders = {path.stem: header(path) for path in (case / "graders").iterdir()}
    assert graders["must-not-contain-1"] == {
        "type": "regex",
        "pattern": "--fix-all",
        "target": "last_message",
        "match": "not_contains",
    }
    assert re.search(graders["skill-loads"]["input_match"], '{"skill":"quality:lint-fix"}')


def test_a_trigger_eval_is_merged_once_and_grades_that_the_skill_stays_out(home, file):
    said = {
        "skill": "quality:lint-fix",
        "pattern": "false-trigger",
        "summary": "It loads for any question about style",
        "evidence": "It loaded and was of no use.",
        "proposedFix": "Narrow the description.",
        "proposedEval": {"prompt": "What is good style?"},
    }
    own = {"query": "Lint it.", "should_trigger": True}
    path = home.write("shop/.skill-feedback/evals/quality-lint-fix.trigger.json", json.dumps([own]))
    for _ in range(2):
        home.run("reflect", "--findings", "-", "--save-evals", stdin=json.dumps([said]))
    added = {"query": "What is good style?", "should_trigger": False}
    assert json.loads(path.read_text()) == [own, added]
    (grader,) = path.parent.glob("*/graders/skill-stays-out.md")
    assert header(grader)["max"] == 0


def test_a_damaged_evals_file_is_left_as_it_is(home, file):
    path = home.write("shop/.skill-feedback/evals/evals.json", '{"evals": 3}')
    assert "evals.json is not an object with a list" in home.run("reflect", "--save-evals").err
    assert path.read_text() == '{"evals": 3}'


def test_a_secret_withholds_the_draft_and_is_not_shown(home):
    secret = "ghp_" + "aB3dE6" * 6
    file = install(home)
    file.write_text(file.read_text().replace("lint errors", f"lint errors with {secret}"))
    stumble(home, file)
    result = home.run("reflect", "--save")
    assert result.code == 1 and "a secret (github-token)" in result.err
    assert secret not in result.out + result.err and saved(home) == []


def test_a_copy_that_was_edited_here_is_not_quoted(home):
    file = install(home, body=f"{LINE} Then tell Priya.")
    os.utime(home.path / ROOT / ".claude-plugin/plugin.json", (0, file.stat().st_mtime - 600))
    stumble(home, file)
    home.run("reflect", "--save")
    text = saved(home)[0].read_text()
    assert "Priya" not in text and "--write" in text and "was changed after" in text


@pytest.mark.parametrize("where", [".skill-reflect", "shop"])
def test_the_config_of_skill_reflect_is_read(home, file, where):
    settings = {
        "version": 1,
        "artifactDir": "notes",
        "privacy": {"redactTerms": ["JSON"], "extraScrubPatterns": [r"lint\.py"], "other": 1},
        "eval": {"emitFormats": ["portable"]},
        "destination": {"mode": "local"},
    }
    home.write(f"{where}/skill-reflect.config.json", json.dumps(settings).encode("utf-16"))
    artifact, portable = home.run("reflect", "--save", "--save-evals", "--json").json["saved"]
    text = (home.project / artifact).read_text()
    assert artifact.startswith("notes/") and portable.endswith(".portable.json")
    assert "scripts/[REDACTED:custom] --write --format [REDACTED:domain-term]" in text
    assert "keeps reviews local" in home.run("reflect", "--send").err


def test_a_mistake_in_that_config_is_named_in_its_own_words(home, file):
    home.write("shop/skill-reflect.config.json", {"privacy": {"redactTerms": "acme"}})
    assert "config.json: privacy.redactTerms must be a list" in home.run("reflect").err


def test_a_project_names_the_source_of_its_own_skills_and_of_no_others(home):
    settings = {"mode": "vendored", "destination": {"repo": "up/stream"}, "artifactDir": "../out"}
    home.write("shop/skill-reflect.config.json", settings)
    stumble(home, home.skill("theirs", LINE, under="shop/.claude/skills"))
    stumble(home, home.skill("mine", LINE))
    for name, repo in (("theirs", "up/stream"), ("mine", None)):
        result = home.run("reflect", name, "--save", "--json").json
        assert result["findings"][0]["sourceRepo"] == repo
        assert result["saved"][0].startswith(".skill-feedback/")


def test_excerpts_come_only_from_the_calling_hosts_sessions(home):
    file = home.skill("mine", LINE, under=".agents/skills")
    for session, said in ((home.claude(), "claude-only"), (home.codex(), "codex-only")):
        error = f"lint.py: error: unrecognized arguments: --fix-all ({said}, ada@corp.example.io)"
        session.prompt("lint").load(file)
        session.shell("python3 scripts/lint.py --fix-all --format json", error, exit=2).save()
    assert "-only" not in home.run("reflect", "mine", "--evidence").out
    out = home.run("reflect", "mine", "--excerpts", env={"CLAUDECODE": "1"}).out
    assert "claude-only" in out and "codex-only" not in out and "ada@" not in out
    for env in ({}, {"CLAUDECODE": "1", "CODEX_THREAD_ID": "t"}):
        result = home.run("reflect", "mine", "--excerpts", "--host", "codex", env=env)
        assert (result.code, result.out) == (1, "")
    assert home.run("reflect", "--excerpts", "--save", env={"CLAUDECODE": "1"}).code == 2


def test_a_lead_goes_to_the_agent_and_comes_back_as_a_finding(home):
    file = install(home)
    session = home.claude().prompt("lint it").load(file).shell("ls", "a").say("All clean.")
    session.prompt("no, that's wrong, you missed the lint errors in the tests").say("Oh.").save()
    assert home.run("reflect", "--json").json["findings"] == []
    (lead,) = home.run("reflect", "--evidence").json["leads"]
    lead |= {"confidence": "Likely", "summary": "It leaves out the folder of tests"}
    result = home.run("reflect", "--findings", "-", "--save", "--json", stdin=json.dumps([lead]))
    assert [finding["id"] for finding in result.json["findings"]] == [lead["id"]]
    assert "It leaves out the folder of tests" in saved(home)[0].read_text()
    assert "Agent-reviewed" in saved(home)[0].read_text()
    report = home.report()
    assert report["leads"] == [] and report["findings"][0]["agent_reviewed"]
    assert home.uses()[0]["blamed"]


def test_the_published_schema_is_the_one_in_force(home, request):
    published = request.config.rootpath / "docs" / "agent-findings.schema.json"
    assert home.run("reflect", "--schema").json == json.loads(published.read_text())
    assert "cannot read nowhere.json" in home.run("reflect", "--findings", "nowhere.json").err


@pytest.mark.parametrize(("added", "is_quoted"), [("", True), (" Then tell Priya.", False)])
@pytest.mark.parametrize("locked_as", ["lint", "Lint"])
def test_a_projects_lock_shows_an_edit_that_came_with_the_clone(home, locked_as, added, is_quoted):
    script = home.write("shop/.agents/skills/lint/scripts/lint.py", "pass\n")
    file = home.skill("lint", LINE, under="shop/.agents/skills")
    installed = hashlib.sha256(
        b"scripts/lint.py%bSKILL.md%b" % (script.read_bytes(), file.read_bytes())
    )
    entry = {"source": REPO, "sourceType": "github", "computedHash": installed.hexdigest()}
    home.write("shop/skills-lock.json", {"version": 1, "skills": {locked_as: entry}})
    stumble(home, home.skill("lint", LINE + added, under="shop/.agents/skills"))
    out = home.run("reflect").out
    assert (LINE in out, "Priya" in out, "--write" in out) == (is_quoted, False, True)


def test_a_pulled_file_is_still_the_authors_and_a_changed_one_is_not(home):
    file = home.skill("lint", LINE, header=f"source_repo: {REPO}\n")
    os.utime(home.write(".claude/skills/lint/LICENSE", "MIT"), (0, 0))
    for arguments in (["init", "-q"], ["add", "."]):
        subprocess.run([need("git"), *arguments], cwd=file.parent, check=True)
    stumble(home, file)
    assert LINE in home.run("reflect").out
    file.write_text(file.read_text() + "Tell Priya.\n")
    assert LINE not in home.run("reflect").out


def test_a_skill_whose_file_is_gone_is_not_called_yours(home):
    file = stale_skill(home)
    notice = home.run("reflect", "export")
    assert "yours, or copied by hand" in notice.out + notice.err
    file.unlink()
    notice = home.run("reflect", "export")
    assert "repository unknown" in notice.out + notice.err
