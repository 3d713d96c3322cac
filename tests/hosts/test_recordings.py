"""Sessions of the real programs, against the answers recorded with them."""

import json
from collections import Counter

import pytest

from support.home import DATA

HOSTS = sorted(path.parent.name for path in (DATA / "hosts").glob("*/expected.json"))


@pytest.fixture(params=HOSTS)
def recording(request):
    folder = DATA / "hosts" / request.param
    expected = json.loads((folder / "expected.json").read_text())
    return ("--home", folder / "home", "--since", "all"), expected


def is_proven(use):
    return use["blame"] == "skill" and use["failed_calls"] > 0


def test_every_use_is_exact(home, recording):
    flags, expected = recording

    def facts(use, failed_calls, blamed):
        names = ("session", "skill", "trigger", "pushback", "interrupted")
        return (*(use[name] for name in names), failed_calls, blamed)

    result = home.run("uses", "--json", *flags)
    # The answers leave out typed command files.
    uses = [use for use in result.json["uses"] if use["skill"] != "standup"]
    found = Counter(facts(use, use["failed_calls"], use["blamed"]) for use in uses)
    assert found == Counter(
        facts(use, use["failed_calls"] - use.get("denied", 0), is_proven(use))
        for use in expected["uses"]
    )
    assert result.err == ""


def test_each_faulty_line_is_found_with_its_fix_and_no_other_skill_is_accused(home, recording):
    flags, expected = recording
    report = home.report(*flags)
    findings = {finding["skill"]: finding for finding in report["findings"]}
    faulty = [use for use in expected["uses"] if is_proven(use)]
    assert len(report["findings"]) == len(findings)
    assert set(findings) == {use["skill"] for use in faulty}
    for use in faulty:
        finding = findings[use["skill"]]
        assert use["session"] in finding["sessions"]
        assert finding["location"]["line"] == use.get("line", 8)
        assert use.get("fix_contains", "migrate --to head") in finding["replacement"]
        assert finding["status"] == ("edited" if use.get("fixed_on_disk") else "open")


def test_unused_skills_are_dormant(home, recording):
    flags, expected = recording
    skills = home.report(*flags)["skills"]
    used = {skill["name"] for skill in skills if skill["uses"]}
    dormant = {skill["name"] for skill in skills if skill["state"] == "dormant"}
    assert dormant - used == set(expected["unused"])
