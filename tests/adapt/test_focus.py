import json

import pytest

from skillback.common import jsonc
from support.learning import DEPLOY, SKILLS, add_skills, git, put, state

SETTINGS = "shop/.claude/settings.local.json"
OTHERS = sorted(set(SKILLS) - {"deploy"})


@pytest.fixture(autouse=True)
def skills(home):
    add_skills(home)


def overrides(home):
    return jsonc.parse((home.path / SETTINGS).read_text()).get("skillOverrides")


def test_focus_follows_the_proposals_and_leaves_no_trace(home):
    git(home, "init")
    git(home, "add", "-A")
    git(home, "commit", "-m", "Start")
    assert "no proposals" in home.run("focus").err
    home.run("suggest", DEPLOY)
    assert not (home.path / SETTINGS).exists()
    assert home.run("focus").code == 0
    assert overrides(home) == dict.fromkeys(OTHERS, "name-only")
    saved = state(home, "task-active-skills.json")
    assert (saved["activeSkills"], saved["ignoredSkills"]) == (["deploy"], OTHERS)
    assert git(home, "status", "--porcelain") == ""
    assert home.run("focus", "--clear", "--json").json["restored"] == OTHERS
    assert not (home.path / SETTINGS).exists()
    assert "no focus" in home.run("focus", "--clear").out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "",
        "{ }",
        '{\r\n\t"model": "café", // mine\r\n\t"skillOverrides": {\r\n\t}\r\n}',
        '{"skillOverrides":{"changelog":"off","deploy":"name-only"}}\n\n',
    ],
)
def test_clear_restores_every_byte_after_several_focuses(home, text, encoding):
    path = home.write(SETTINGS, text.encode(encoding))
    assert (
        home.run("focus", "deploy").code
        == home.run("focus", "changelog", "--mode", "off").code
        == 0
    )
    assert path.read_bytes() != text.encode(encoding)
    home.run("focus", "--clear")
    assert path.read_bytes() == text.encode(encoding)


def test_the_users_overrides_stay_wherever_and_whenever_they_were_made(home):
    home.write(".claude/settings.json", {"skillOverrides": {"pdf-forms": "off"}})
    home.write(SETTINGS, {"skillOverrides": {"changelog": "on", "deploy": "off"}})
    assert home.run("focus", "deploy", "--json").json["kept"] == ["changelog", "pdf-forms"]
    assert "pdf-forms" not in overrides(home)
    home.write(SETTINGS, {"model": "x", "skillOverrides": overrides(home) | {"db-migrate": "off"}})
    home.run("focus", "--clear")
    assert json.loads((home.path / SETTINGS).read_text()) == {
        "model": "x",
        "skillOverrides": {"changelog": "on", "deploy": "off", "db-migrate": "off"},
    }


def test_personal_skills_are_covered_on_request(home):
    home.skill("mine")
    assert "mine" not in home.run("focus", "deploy", "--json").json["ignored"]
    assert "mine" in home.run("focus", "deploy", "--personal", "--json").json["ignored"]


@pytest.mark.parametrize("text", ['{"a": 1,}', "[]", '{"skillOverrides": []}'])
def test_broken_settings_are_left_alone(home, text):
    path = home.write(SETTINGS, text)
    result = home.run("focus", "deploy")
    assert (result.code, "settings.local.json" in result.err, path.read_text()) == (1, True, text)


def test_settings_behind_a_link_are_left_alone(home):
    outside = home.write("outside.json", "{}")
    (home.path / SETTINGS).symlink_to(outside)
    assert (home.run("focus", "deploy").code, outside.read_text()) == (1, "{}")


def test_a_misspelt_skill_is_refused(home):
    assert "Did you mean 'deploy'?" in home.run("focus", "depoly").err


def test_another_tools_focus_can_be_cleared(home):
    home.write(SETTINGS, {"skillOverrides": {"changelog": "off", "pdf-forms": "off"}})
    put(home, "task-active-skills.json", {"version": 1, "ignoredSkills": ["changelog"]})
    home.run("focus", "--clear")
    assert overrides(home) == {"pdf-forms": "off"}
