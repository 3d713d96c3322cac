"""Which skills are installed, and when two folders are one skill."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.catalog import front_matter


def listed(home):
    return [(skill["name"], skill["uses"]) for skill in home.report()["skills"]]


def test_three_projects_commit_skills_are_three_skills(home):
    for project in ("shop", "blog", "wiki"):
        skill = home.skill("commit", "Commit.", under=f"{project}/.claude/skills")
        home.claude(cwd=home.path / project).load(skill).save()
    assert listed(home) == [("commit", 1)] * 3
    assert "commit (blog)" in home.run().out
    shown = home.run("show", "commit (wiki)", "--json").json
    assert "/wiki/" in shown["skill"]["file"]
    assert len(home.run("show", "commit", "--json").json["namesakes"]) == 2


def test_one_skill_linked_into_two_hosts_is_one_skill(home):
    skill = home.skill("notes", under=".agents/skills")
    link = home.path / ".claude/skills/notes"
    link.parent.mkdir(parents=True)
    link.symlink_to(skill.parent)
    home.claude().load(link / "SKILL.md").save()
    home.codex().load(skill, typed=True).save()
    assert listed(home) == [("notes", 2)]


def test_a_linked_root_a_loop_and_a_dead_link(home):
    home.skill("notes", under="dotfiles/skills/team")
    (home.path / ".codex").mkdir()
    (home.path / ".codex/skills").symlink_to(home.path / "dotfiles/skills")
    (home.path / "dotfiles/skills/loop").symlink_to(home.path / "dotfiles/skills")
    (home.path / "dotfiles/skills/self").symlink_to(home.path / "dotfiles/skills/self")
    (home.path / "dotfiles/skills/dead").symlink_to(home.path / "nowhere")
    assert listed(home) == [("notes", 0)]


def test_a_worktree_has_the_same_skill(home):
    main = home.skill("ship", under="shop/.claude/skills")
    tree = home.skill("ship", under="shop-fix/.claude/skills")
    home.write("shop-fix/.git", f"gitdir: {home.project}/.git/worktrees/fix\n")
    inner = home.skill("ship", under="shop/.claude/worktrees/a/.claude/skills")
    for skill in (main, tree, inner):
        home.claude(cwd=skill.parents[3]).load(skill).save()
    assert listed(home) == [("ship", 3)]
    shutil.rmtree(home.path / "shop-fix")
    assert listed(home) == [("ship", 3)]


def test_a_plugin_is_listed_once_whatever_its_cache_holds(home):
    cache = ".claude/plugins/cache/market"
    old = home.skill("lint", "Old.", under=f"{cache}/kit/1.0.0/skills")
    new = home.skill("lint", "New.", under=f"{cache}/kit/2.0.0/skills")
    home.skill("left", under=f"{cache}/removed/1.0.0/skills")
    off = home.skill("idle", under=f"{cache}/off/1.0.0/skills")
    installs = {
        f"{s.parents[3].name}@market": [{"installPath": str(s.parents[2])}] for s in (new, off)
    }
    home.write(".claude/plugins/installed_plugins.json", {"version": 2, "plugins": installs})
    home.write(".claude/settings.json", {"enabledPlugins": {"off@market": False}})
    home.claude().load(old).save()
    assert listed(home) == [("kit:lint", 1)]
    assert home.report()["skills"][0]["file"] == str(new)


def test_a_codex_plugin_has_its_newest_version(home):
    for version in ("1.9.0", "1.10.0"):
        skill = home.skill("lint", under=f".codex/plugins/cache/market/kit/{version}/skills")
    home.write(".codex/config.toml", '[plugins."kit@market"]\nenabled = true\n')
    assert [(s["name"], s["file"]) for s in home.report()["skills"]] == [("kit:lint", str(skill))]


def test_a_skill_known_only_from_transcripts_has_a_place_but_no_line(home):
    skill = home.skill("db", "Run `./db.sh migrate`.")
    session = home.claude().load(skill).shell("./db.sh migrate", "unknown command: migrate", exit=2)
    session.shell("./db.sh upgrade").save()
    shutil.rmtree(skill.parent)
    (finding,) = home.report()["findings"]
    assert finding["location"] == {
        "file": str(skill),
        "line": None,
        "text": "Run `./db.sh migrate`.",
    }
    assert finding["replacement"] == "Run `./db.sh upgrade`."


def test_a_command_file_that_the_model_loads_is_located(home):
    command = home.write(
        "shop/.claude/commands/db.md", "---\ndescription: x\n---\nRun `db --old`.\n"
    )
    session = home.claude().call("Skill", {"skill": "db"}).user("Run `db --old`.", isMeta=True)
    session.shell("db --old", "unknown flag: --old", exit=1).save()
    location = home.report()["findings"][0]["location"]
    assert (location["file"], location["line"]) == (str(command), 4)


@pytest.mark.parametrize(
    "header", ["description: Rule: do x", "argument-hint: [a] b\ndescription: Rule: do x"]
)
def test_front_matter_that_is_not_yaml_keeps_the_skill_with_a_warning(home, header):
    home.write(".claude/skills/rules/SKILL.md", f"---\n{header}\n---\nBody\n")
    result = home.run("show", "rules")
    assert "Rule: do x" in result.out
    assert "rules/SKILL.md: its front matter is not valid YAML" in result.err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_skill_saved_on_windows_has_the_same_lines(home, encoding):
    skill = home.skill("db", "# Café\nRun `db --old`.")
    home.claude().load(skill).shell("db --old", "unknown flag: --old", exit=1).save()
    skill.write_bytes(skill.read_text().replace("\n", "\r\n").encode(encoding))
    (finding,) = home.report()["findings"]
    assert (finding["location"]["line"], finding["status"]) == (7, "open")


@pytest.mark.parametrize(
    "written", ["a b", "'a b'", '"a b"', ">-\n  a\n  b", "a\n  b", "a b # comment", "\n  a b"]
)
def test_ways_to_write_a_value(written):
    fields, problem = front_matter.parse(f"Name: x\ndescription: {written}\n")
    assert (fields, problem) == ({"name": "x", "description": "a b"}, "")


@given(st.text(st.sampled_from(list("-:\n '\"[]{}#>|&*!a\t"))))
def test_the_body_starts_on_the_line_that_is_given(text):
    header, body, line = front_matter.split(text)
    assert "\n".join(text.split("\n")[line - 1 :]).startswith(body)
    assert isinstance(front_matter.parse(header)[0], dict)
