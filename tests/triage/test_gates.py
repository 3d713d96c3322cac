"""Each gate, driven through a pseudo-terminal."""

import signal
import sys
import time

from support import lessons
from support.lessons import configure, outcomes, triage_and_approve
from support.terminal import converse

PREFILTER = "as processed? [y/N]"
LIST = "Send which to acme/backlog?"
EACH = "Send this issue to acme/backlog?"
DOWN = "\x1b[B"


def three_sessions(home, gate=None):
    configure(home, gate)
    return lessons.stale_flag(home), lessons.corrected(home), lessons.without_skills(home)


def test_batch_confirm_previews_each_body_and_files_what_is_ticked(home, github):
    finding, lead, idle = three_sessions(home)
    steps = [(PREFILTER, "y\n"), (LIST, f"{DOWN} \r")]
    screen = converse(home, ["triage"], steps, {"TERM": "xterm"})
    (issue,) = github.issues
    assert screen.code == 0
    assert screen.out.index(issue["body"]) < screen.out.index(LIST)
    assert outcomes(home) == {
        finding.id: "discarded",
        lead.id: "issues-created:1",
        idle.id: "no-skill-usage",
    }


def test_a_plain_terminal_takes_numbers_and_a_declined_prefilter_records_nothing(home, github):
    finding, lead, _ = three_sessions(home)
    steps = [(PREFILTER, "\n"), (LIST, "7\n"), ("Give numbers from 1 to 2", "1\n")]
    assert "Queue remaining: 1" in converse(home, ["triage"], steps).out
    assert outcomes(home) == {finding.id: "issues-created:1", lead.id: "discarded"}


def test_ask_goes_item_by_item_and_an_edit_is_checked_and_shown_again(home, github):
    three_sessions(home, "ask")
    edit = "import sys\nopen(sys.argv[1], 'w').write('My title\\n\\nAsk @mona.')"
    editor = {"EDITOR": f"{sys.executable} {home.write('edit.py', edit)}"}
    steps = [(PREFILTER, "y\n"), (EACH, "e\n"), (EACH, "y\n"), (EACH, "\n")]
    screen = converse(home, ["triage"], steps, editor)
    (issue,) = github.issues
    assert issue["title"] == "My title"
    assert issue["body"].startswith("Ask `@mona`.\n\n<sub>skillback-id: ")
    assert issue["body"] in screen.out


def test_proceed_asks_only_about_the_lead(home, github):
    three_sessions(home, "proceed")
    screen = converse(home, ["triage"], [(LIST, "\n")])
    assert PREFILTER not in screen.out
    assert "1. [lessons] notes" in screen.out
    assert [issue["title"].split(":")[0] for issue in github.issues] == ["[lessons] deploy"]


def test_without_a_login_it_stops_before_any_question(home, github):
    three_sessions(home)
    screen = converse(home, ["triage"], [("?", "y\n")], {"GH_TOKEN": "lapsed"})
    assert (screen.code, outcomes(home)) == (1, {})
    assert "gh auth login" in screen.out
    assert "?" not in screen.out


def test_ctrl_c_in_the_list_files_and_discards_nothing(home, github):
    three_sessions(home)
    screen = converse(home, ["triage"], [(PREFILTER, "n\n"), (LIST, "a\x03")], {"TERM": "xterm"})
    assert (screen.code, github.writes, outcomes(home)) == (130, [], {})


def test_ctrl_c_while_github_is_answering_files_nothing_twice(home, github):
    configure(home)
    lessons.stale_flag(home), lessons.corrected(home)
    github.fail("IssueCreate", "hang", works=True)

    def interrupt_the_first_write(process):
        deadline = time.monotonic() + 30
        while not github.writes and time.monotonic() < deadline:
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)

    steps = [(LIST, "ALL\n"), ("ALL", interrupt_the_first_write)]
    assert converse(home, ["triage"], steps).code == 130
    triage_and_approve(home)
    assert len({issue["title"] for issue in github.issues}) == len(github.writes) == 2
    assert list(outcomes(home).values()) == ["issues-created:1"] * 2
