"""Short sessions from many ecosystems, each with its right verdict. They are in stories.yaml."""

import json
from pathlib import Path

import pytest
import yaml

STORIES = yaml.safe_load((Path(__file__).parent / "stories.yaml").read_text(encoding="utf-8"))


def tell(home, story):
    skill = home.skill("kit", f"# Kit\n\n{story['text']}")
    for number in range(story.get("sessions", 1)):
        calls = json.dumps(story["calls"]).replace("{n}", str(40 + number))
        calls = calls.replace("{skill}", skill.parent.as_posix())
        session = home.claude().prompt("Handle the quux.").load(skill)
        for call in json.loads(calls.replace("{project}", home.project.as_posix())):
            if isinstance(call, dict):
                error = call.get("error", "")
                session.call(call["tool"], call["given"], error or "done", error=bool(error))
            else:
                session.shell(*([call, "done"] if isinstance(call, str) else call))
        session.save()


@pytest.mark.parametrize("title", STORIES)
def test_the_verdict(home, title):
    story = STORIES[title]
    tell(home, story)
    report = home.report()
    found = [(each["summary"], each["replacement"]) for each in report["findings"]]
    assert found == ([(story["summary"], story["replacement"])] if "summary" in story else [])
    if "lead" in story:
        assert [each["summary"] for each in report["leads"]] == [story["lead"]]
    (home.state / "evidence.db").unlink()
    stored = b"".join(path.read_bytes() for path in home.state.rglob("*") if path.is_file())
    assert b"quux" not in stored.lower()
