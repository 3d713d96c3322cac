import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.publish.policy import Policy
from skillback.publish.policy_file import CLASSES, GATES, Rules

MINE, THEIRS = ".agents/policy.yaml", "shop/.agents/policy.yaml"
PROCEED = "schema_version: 1\nclasses:\n  externally-visible: proceed  # I trust it\n"


def gate(home, *arguments):
    return tuple(home.run("policy", *arguments).json["resolved"].values())


def test_the_defaults(home):
    assert home.run("policy").json == {
        "schema": 1,
        "schema_version": 1,
        "classes": {
            "reversible-local": "proceed",
            "externally-visible": "batch-confirm",
            "irreversible": "ask",
        },
        "actions": {},
        "sources": {"user": False, "repo": False},
        "degraded": False,
    }
    assert gate(home, "--action=branch-edit") == ("proceed", "reversible-local", "class-default")
    assert gate(home, "--action=launch") == ("ask", None, "fail-safe")
    assert gate(home, "--action=launch", "--class=externally-visible")[0] == "batch-confirm"
    assert gate(home, "--action=branch-edit", "--class=harmless") == ("ask", None, "fail-safe")


@pytest.mark.parametrize(
    "saved",
    [
        PROCEED.encode(),
        PROCEED.replace("\n", "\r\n").encode("utf-8-sig"),
        PROCEED.upper().encode("utf-16"),
        ("---\n" + PROCEED.replace("  ext", "\text").replace("proceed", "'proceed'")).encode(),
    ],
)
def test_the_users_file_can_loosen(home, saved):
    home.write(MINE, saved)
    assert gate(home, "--action", "issue-create")[0] == "proceed"
    assert not home.run("policy").json["degraded"]


def test_a_repository_tightens_from_any_of_its_folders_and_cannot_loosen(home, monkeypatch):
    home.write(MINE, PROCEED)
    home.write(THEIRS, "schema_version: 1\nactions:\n  pr-create: ask\n  merge: proceed\n")
    home.write("shop/.git/HEAD", "")
    monkeypatch.chdir(home.write("shop/src/x", "").parent)
    assert gate(home, "--action=pr-create") == ("ask", "externally-visible", "action-override")
    assert gate(home, "--action=merge") == ("ask", "irreversible", "class-default")
    assert "can only tighten" in home.run("policy").err
    assert gate(home, "--action=pr-create", "--repo-root", home.path)[0] == "proceed"


gates = st.sampled_from(GATES)
actions = st.sampled_from(["issue-create", "merge", "branch-edit", "other"])
classes = st.sampled_from(list(CLASSES))
rules = st.builds(
    Rules,
    st.just(""),
    classes=st.dictionaries(classes, gates),
    actions=st.dictionaries(actions, gates),
)


@given(rules, rules, actions, st.just("") | classes)
def test_no_repository_file_loosens_any_gate(mine, theirs, action, named):
    alone, both = (Policy(mine, repo).resolve(action, named).gate for repo in (Rules(""), theirs))
    assert GATES.index(both) >= GATES.index(alone)


@pytest.mark.parametrize("file", [MINE, THEIRS])
@pytest.mark.parametrize(
    "text",
    [
        "schema_version: 1\nclasses: {irreversible: ask}",
        "schema_version: 1\nactions:\n  - merge",
        "schema_version: 1\nactions:\n  merge: ask\n  merge: proceed",
        "schema_version: 2",
        "a: b: c",
        "- " * 3000,
        "\0\1",
    ],
    ids=["braces", "list", "twice", "version", "syntax", "deep", "binary"],
)
def test_a_file_that_cannot_be_read_means_ask(home, file, text):
    home.write(MINE, PROCEED)
    path = home.write(file, text)
    result = home.run("policy", "--action=branch-edit")
    assert result.json["degraded"]
    assert {*result.json["classes"].values(), result.json["resolved"]["gate"]} == {"ask"}
    assert str(path) in result.err


def test_a_link_out_of_the_repository_is_not_read(home):
    (home.project / ".agents").mkdir()
    (home.path / THEIRS).symlink_to(home.write("private.yaml", "hidden-name: 1"))
    result = home.run("policy", "--action=branch-edit")
    assert result.json["resolved"]["gate"] == "ask"
    assert "hidden-name" not in result.err


def test_a_bad_value_is_ask_and_its_neighbours_still_apply(home):
    home.write(MINE, PROCEED + "  reversible-local: yes\nextra: 1\n")
    result = home.run("policy")
    assert list(result.json["classes"].values()) == ["ask", "proceed", "ask"]
    assert result.json["degraded"]
    assert "line 4" in result.err
    assert "line 5" in result.err
