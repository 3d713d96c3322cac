import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillback.common import jsonc

TEXTS = st.sampled_from(["a", "b", "// no", "/* no */", '"],', "é\\"])
VALUES = st.recursive(
    st.none() | st.integers() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=6,
)
COMMENTS = st.sampled_from(["", ' // it\'s "a", ]', " /* , } */"])


@st.composite
def documents(draw):
    value = {"list": draw(st.lists(VALUES, max_size=3)), "rest": draw(VALUES)}
    lines = json.dumps(value, indent=draw(st.sampled_from([None, 2, "\t"]))).split("\n")
    newline = draw(st.sampled_from(["\n", "\r\n"]))
    return value, "".join(line + draw(COMMENTS) + newline for line in lines)


@given(documents(), VALUES)
def test_removing_what_was_added_gives_back_every_byte(document, item):
    value, text = document
    longer = jsonc.append(text, ["list"], item)
    assert jsonc.parse(longer) == {**value, "list": [*value["list"], item]}
    assert jsonc.remove(longer, ["list", len(value["list"])]) == text
    deeper = jsonc.append(text, ["new", "list"], item)
    assert jsonc.parse(deeper) == {**value, "new": {"list": [item]}}
    assert jsonc.remove(deeper, ["new"]) == text


@given(documents(), st.sampled_from(["list", "rest"]))
def test_any_member_can_be_removed(document, key):
    value, text = document
    del value[key]
    assert jsonc.parse(jsonc.remove(text, [key])) == value


def test_a_comment_does_not_swallow_the_bracket():
    assert jsonc.parse(jsonc.remove("[1, // one\n 2]", [1])) == [1]


def test_an_error_is_on_the_line_that_the_user_sees():
    with pytest.raises(json.JSONDecodeError) as caught:
        jsonc.parse('/* a\nb */ {\n"a": 1 "b": 2}')
    assert caught.value.lineno == 3
