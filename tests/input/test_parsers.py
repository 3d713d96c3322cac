"""Properties of the parsers that we wrote, and inputs that once crashed or stalled them."""

import json
import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.catalog import front_matter
from skillback.common import diffs
from skillback.common.clock import parse_window
from skillback.hosts import lines, oversized
from support import plugin
from support.formats import Trial

AWKWARD = st.lists(
    st.sampled_from(["a", "\\", '"', "\n", "é", "\U0001f600", "\ud83d", "\\ud83d", "u", "\0"]),
    max_size=150,
).map("".join)


def cut(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]


@given(st.binary().map(lambda data: data.replace(b"\0", b"\n")), st.integers(1, 9))
def test_blocks_are_whole_lines_and_lose_nothing(data, size):
    blocks = [bytes(block) for block in lines._whole_lines(iter(cut(data, size)))]
    assert b"".join(blocks) == data
    assert all(block.endswith(b"\n") for block in blocks[:-1])


@given(st.lists(AWKWARD, max_size=3), st.integers(24, 60), st.booleans())
def test_abridged_json_is_json_with_the_ends_of_each_text(texts, size, is_ascii):
    texts = [f"<{text * 5}>" for text in texts]
    data = json.dumps(texts, ensure_ascii=is_ascii).encode(errors="backslashreplace")
    kept = json.loads(oversized.abridged(cut(data, size), len(data)).decode())
    assert len(kept) == len(texts)
    for short, text in zip(kept, texts, strict=True):
        whole = text.replace("\ud83d", "\ufffd")
        assert (short[:2], short[-2:]) == (whole[:2], whole[-2:])
        remaining = iter(whole)
        assert all(character in remaining for character in short)


@given(st.lists(st.sampled_from("abc")), st.lists(st.sampled_from("abc")), st.integers(0, 400))
def test_changes_lead_from_the_old_lines_to_the_new(old, new, shared):
    old, new = (["a"] * shared + middle + ["b"] * shared for middle in (old, new))
    changed = list(old)
    for _, start, end, first, last in reversed(diffs.changes(old, new)):
        changed[start:end] = new[first:last]
    assert changed == new


@given(st.lists(st.sampled_from([*"\n\n\t -:[]{}'\"#|>&*!?a", "---\n", "name: ", "...\n"])))
def test_any_front_matter_leaves_the_body_at_its_line(parts):
    text = "---\n" + "".join(parts)
    header, body, line = front_matter.split(text)
    assert "\n".join(text.split("\n")[line - 1 :]).rstrip() == body or not body
    assert all(key == key.lower() for key in front_matter.parse(header)[0])


@given(st.lists(st.sampled_from([*"0123456789-/.: TZ+dwh", "2026", "9999", "Mar", "pm"])))
def test_any_typed_time_is_a_window_or_a_sentence(parts):
    try:
        window = parse_window("".join(parts))
    except ValueError as error:
        assert "is not a time" in str(error) or "after the end" in str(error)
    else:
        assert window.start is None or window.start <= window.now


@pytest.mark.parametrize("count", [2**63, 10**30, -5, 1e308, float("nan")])
def test_a_token_count_that_is_none_is_dropped(home, count):
    session = plugin.stumble(home, home.skill("lint-fix", plugin.LINE))
    session.records[-1]["message"]["usage"]["output_tokens"] = count
    session.save()
    (use,) = home.uses()
    assert use["blamed"]
    assert 0 < use["tokens"] < 10**6


def test_a_lone_surrogate_beside_a_transcript(home):
    result = Trial(home, "kiro_session").read(rb'{"workspacePaths": ["/a/\ud800"]}')
    assert [use["project"] for use in result.json["uses"]] == ["/a/\ufffd"]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_names_that_are_not_utf_8(home):
    odd = os.fsdecode(b"caf\xe9")
    home.write(f".claude/skills/{odd}/SKILL.md", "---\nname: cafe\n---\nRun it.")
    home.path.joinpath(".claude/skills/link").symlink_to(odd)
    home.claude().load(home.path / ".claude/skills/link/SKILL.md").save()
    session = plugin.stumble(home, home.skill("lint-fix", plugin.LINE))
    session.path.parent.rename(session.path.parent.with_name(odd))
    for _ in range(2):
        assert len(home.report()["findings"]) == 1


@pytest.mark.parametrize(
    "unit", ["a\n", "a ", "1", "a|", "<", "python3 scripts/lint.py --fix-all\n"]
)
def test_text_that_repeats_itself_does_not_hide_the_fault(home, unit):
    """Each of these once took time that grew with the square or the cube of its length."""
    filler = unit * (40_000 // len(unit))
    file = home.skill("lint-fix", f"{plugin.LINE}\n\n```\n{filler}\n```\n{filler}")
    session = home.claude().load(file).shell(filler, filler).shell("cat skill-notes.md", filler)
    plugin.stumble(home, file, session=session)
    assert [finding["location"]["line"] for finding in home.report()["findings"]] == [6]
