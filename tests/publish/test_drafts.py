import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.common.errors import SkillbackError
from skillback.publish.draft import Withheld, make_draft, marks_in, parse_repo, revised
from skillback.publish.pings import without_pings


@pytest.mark.parametrize(
    ("text", "quiet"),
    [
        ("ask @mona or @acme/team.", "ask `@mona` or `@acme/team`."),
        ("see #12, acme/app#3 and GH-4", "see `#12`, `acme/app#3` and `GH-4`"),
        ("https://github.com/a/b/pull/3", "https://redirect.github.com/a/b/pull/3"),
        ("\\@mona &#64;mona", "`@mona` `&#64;mona`"),
        ("a stray ` then @mona", "a stray \\` then `@mona`"),
        ("`code`@mona", "`code` `@mona`"),
        ("\\`@mona\\`", "\\` `@mona`\\`"),
        ("- a\n  ```\n@mona", "- a\n  ```\n`@mona`"),
        ("```\n@kept #1\n```\n@mona", "```\n@kept #1\n```\n`@mona`"),
        ("`npm i @scope/kit`, node@22, # 1", "`npm i @scope/kit`, node@22, # 1"),
    ],
)
def test_nobody_is_pinged(text, quiet):
    assert without_pings(text) == quiet


@given(st.lists(st.sampled_from(["@a", "#1", "`", "``", "\n```\n", "\n", " ", "x", "\\", "é"])))
def test_an_edit_that_changes_nothing_keeps_the_draft(parts):
    draft = make_draft("a/b", "Title", "Start " + "".join(parts), ["key"])
    assert revised(draft, draft.title, draft.body) == draft


@pytest.mark.parametrize("piece", ["word ", "🙂 ", "@a ", "```\ncode\n"])
def test_long_text_is_cut_to_the_limits_and_keeps_its_marker(piece):
    draft = make_draft("a/b", piece * 300, piece * 30_000, ["key"])
    assert 200 < len(draft.title.encode("utf-16-le")) // 2 <= 256
    assert 60_000 < len(draft.body.encode("utf-16-le")) // 2 <= 65_536
    assert marks_in(draft.body) == set(draft.marks)
    assert draft.body.count("```") % 2 == 0


@pytest.mark.parametrize("part", ["title", "body"])
def test_a_secret_withholds_the_draft_and_is_not_repeated(part):
    secret = "ghp" + "_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    text = {"title": "Title", "body": "Body", part: f"use {secret[:9]}\u200b{secret[9:]}"}
    with pytest.raises(Withheld, match="github-token") as withheld:
        make_draft("a/b", text["title"], text["body"], ["key"])
    assert secret[9:] not in str(withheld.value)


def test_what_a_terminal_would_hide_is_not_sent():
    draft = make_draft("a/b", "One\nline", "a\x1b[8mb\u202ec\U000e0041d\r\ne", [])
    assert (draft.title, draft.body) == ("One line", "abcd\ne\n")


def test_no_other_label_can_be_set():
    with pytest.raises(ValueError, match="auto-ok"):
        make_draft("a/b", "Title", "Body", ["key"], label="auto-ok")


@pytest.mark.parametrize(
    "text", [" a/b.c ", "https://github.com/a/b.c/", "git@github.com:a/b.c.git"]
)
def test_a_repository_as_people_write_it(text):
    assert parse_repo(text) == "a/b.c"


@pytest.mark.parametrize("text", ["a", "-R/b", "example.com/a/b", "a/..", "a/b --label x", ""])
def test_anything_else_is_no_repository(text):
    with pytest.raises(SkillbackError, match="OWNER/NAME"):
        parse_repo(text)
