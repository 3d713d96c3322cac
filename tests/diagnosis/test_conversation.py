"""Patterns that show in what is said, where no call failed."""

import pytest


def patterns(home):
    report = home.report()
    return [found["pattern"] for found in report["findings"] + report["leads"]]


@pytest.mark.parametrize(
    ("reply", "prompt", "expected"),
    [
        ("All clean.", "It only scanned the root package.", ["scope-boundary-blind-spot"]),
        ("All clean.", "That didn't cover the workers.", ["scope-boundary-blind-spot"]),
        ("All clean.", "Good. Add a test that only runs on Linux.", []),
        ("This skill isn't relevant, so I will just answer.", "Thanks.", ["false-trigger"]),
    ],
)
def test_what_is_said_after_a_load(home, reply, prompt, expected):
    home.claude().prompt("Go.").load(home.skill("audit")).say(reply).prompt(prompt).save()
    assert patterns(home) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("use the changelog skill for this", ["trigger-miss"]),
        ("Great. Now use the changelog skill to write the notes", []),
    ],
)
def test_a_skill_that_is_named_after_the_work(home, prompt, expected):
    home.skill("changelog")
    home.claude().prompt("Go.").shell("git log").say("Here.").prompt(prompt).save()
    assert patterns(home) == expected


@pytest.mark.parametrize(
    ("description", "expected"),
    [("Merge and split PDF documents.", ["unclear-routing"]), ("Upload PDF files.", [])],
)
def test_two_skills_loaded_in_a_row(home, description, expected):
    first = home.skill("pdf", description="Merge and split PDF files.")
    second = home.skill("papers", description=description)
    home.claude().prompt("Go.").load(first).load(second).save()
    assert patterns(home) == expected
