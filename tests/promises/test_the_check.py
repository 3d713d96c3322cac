"""The check itself can fail, and recording cannot hide a break."""

import pytest

from support.promises import Shapes, keep, promised


@pytest.fixture
def folder(tmp_path):
    keep("sample", ["report --json", "show --patch"], tmp_path, record=True)
    keep("sample", ["report --json", "show --patch"], tmp_path, record=False)
    return tmp_path


@pytest.mark.parametrize("record", [False, True])
@pytest.mark.parametrize("offered", [["report --json"], ["report --json", "show --diff"]])
def test_a_removal_or_change_fails_even_while_recording(folder, offered, record):
    with pytest.raises(AssertionError, match=r"(?s)Programs keep working.*show --patch"):
        keep("sample", offered, folder, record)
    assert promised("sample", folder) == {"report --json", "show --patch"}


def test_an_addition_fails_until_it_is_recorded(folder):
    offered = ["report --json", "show --patch", "uses"]
    with pytest.raises(AssertionError, match=r"(?s)uses.*make promises"):
        keep("sample", offered, folder, record=False)
    keep("sample", offered, folder, record=True)
    assert promised("sample", folder) == set(offered)


def lines(*values):
    shapes = Shapes()
    for value in values:
        shapes.add("x ", value)
    return shapes.lines()


@pytest.mark.parametrize(
    "later",
    [
        [{"a": [{"b": "1"}]}],
        [{"a": [{"c": 1}]}],
        [{"a": [{"b": 1}, {"b": None}]}],
        [{"a": [{"b": 1}]}, {}],
    ],
)
def test_a_nested_field_that_changes_or_may_be_missing_breaks_a_line(later):
    assert lines({"a": [{"b": 1}]}) - lines(*later)


def test_a_field_that_showed_nothing_is_noticed():
    shapes = Shapes()
    shapes.add("x ", {"full": [1], "empty": [], "null": None})
    assert shapes.unseen() == ["x .empty", "x .null"]
