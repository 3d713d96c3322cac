from hypothesis import given
from hypothesis import strategies as st

from skillback.features.triage.backlog import hand_off, in_order
from support.lessons import REPO

OK = ["Auto-OK"]


def backlog(home, *arguments):
    return home.run("backlog", "--repo", REPO, "--json", *arguments).json


def issues(*bodies, approved=None):
    return in_order(
        [
            {"number": n, "body": body, "labels": [{"name": "auto-ok"}]}
            if approved is None or n in approved
            else {"number": n, "body": body}
            for n, body in enumerate(bodies, 1)
        ]
    )


def test_the_order(home, github):
    github.add_issue("plain", "Depends on #7. Thereafter #2, and see #3.")
    github.add_issue("plain, a higher number")
    github.add_issue("stale", updatedAt="2025-01-01T00:00:00Z")
    github.add_issue("urgent", labels=["P1"])
    github.add_issue("due later", milestone={"dueOn": "2027-06-01T00:00:00Z"})
    github.add_issue("due soon", milestone={"dueOn": "2027-01-01T00:00:00Z"})
    github.add_issue("blocker")
    github.add_issue("closed", state="CLOSED")
    assert [issue["number"] for issue in backlog(home)["issues"]] == [7, 6, 5, 4, 3, 1, 2]
    assert backlog(home, "--label", "p1")["handoff"]["selected"] == ["#4"]


def test_auto_sees_every_page_and_drops_what_waits_for_unapproved_work(home, github):
    github.add_issue("old", labels=OK)
    github.add_issue("also old", "after #6", labels=OK)
    github.add_issue("last", "BLOCKED BY: #1, #2", labels=OK)
    github.add_issue("waits", "requires #200", labels=OK)
    github.add_issue("waits in turn", "depends on #4", labels=OK)
    github.add_issue("done", state="CLOSED")
    for _ in range(240):
        github.add_issue("A stranger's words", "auto-ok")
    result = backlog(home, "--auto")
    handoff = result["handoff"]
    assert len(handoff.pop("excluded_no_label")) == 240
    assert handoff == {
        "auto_ok_only": True,
        "selected": ["#1", "#2", "#3"],
        "excluded_unapproved_dep": ["#4", "#5"],
        "excluded_over_limit": [],
        "drive_args": "#1,#2 -> #3",
        "waves": [["#1", "#2"], ["#3"]],
        "cycle": [],
        "faithful": True,
    }
    assert result["launch"]["gate"] == "batch-confirm"
    assert "stranger" not in str(result)
    assert "Hand off: #1,#2 -> #3" in home.run("backlog", "--repo", REPO, "--auto").out
    assert {name for name, _ in github.requests} == {"UserCurrent", "IssueList"}


def test_without_a_backlog_it_says_how_to_name_one(home):
    result = home.run("backlog")
    assert result.code == 1
    assert "triage.repo" in result.err


def test_waves_that_would_add_an_order_give_a_flat_list():
    handoff = hand_off(issues("", "", "after #1"), auto=True)
    assert (handoff.waves, handoff.drive_args) == ([[1, 2], [3]], "#1,#2,#3")


def test_a_cycle_is_named_and_is_in_no_wave():
    handoff = hand_off(issues("after #2", "after #1", "after #3"), auto=True)
    assert (handoff.waves, handoff.cycle, handoff.is_faithful) == ([[3]], [1, 2], False)


numbers = st.integers(1, 7)


@given(st.lists(st.sets(numbers, max_size=2), max_size=7), st.sets(numbers), st.none() | numbers)
def test_nothing_is_selected_without_its_label_or_before_what_it_needs(needs, approved, limit):
    found = issues(*(" ".join(f"after #{n}" for n in each) for each in needs), approved=approved)
    handoff = hand_off(found, auto=True, limit=limit)
    wave_of = {number: n for n, wave in enumerate(handoff.waves) for number in wave}
    assert set(handoff.selected) == {*wave_of, *handoff.cycle} <= approved
    assert len(handoff.selected) <= (limit or 7)
    for issue in found:
        assert issue.number not in handoff.selected or issue.needs <= set(handoff.selected)
        if issue.number in wave_of:
            assert all(wave_of[other] < wave_of[issue.number] for other in issue.needs)
