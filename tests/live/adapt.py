"""One real host, inside sandbox.sh, with `install --adapt`: what reaches the model, and how often.

usage: adapt.py HOST NODE_MODULES
"""

import json
import os
import sys
from pathlib import Path

import session
from scripted_model import ScriptedModel
from session import HOME, PROMPT, SHOP, SKILL, run, skillback, write

PROPOSAL, DRIFT = "Skills that may fit this task: db-migrate", "Task drift (off_profile)"
OTHERS = {"changelog": "Write release notes.", "pdf-forms": "Fill in PDF forms."}


def times_told(model, text):
    """The last request with tools holds the whole conversation."""
    requests = [json.dumps(request) for request in model.requests]
    return [each for each in requests if '"tools"' in each][-1].count(text)


def learned(name):
    lines = (SHOP / ".claude/learning" / name).read_text().splitlines()
    return [json.loads(line)["skill"] for line in lines]


def drift_and_pushback(host, model):
    def go_on(prompt):
        run(*host.command[:-1], prompt, "--continue")

    model.calls += [("Skill", {"skill": name}) for name in OTHERS]
    go_on("Go on.")
    assert times_told(model, DRIFT) == 0
    go_on("Go on.")
    assert times_told(model, DRIFT) == 1
    go_on("No, that's the wrong form")
    go_on(PROMPT)
    assert (times_told(model, PROPOSAL), times_told(model, DRIFT)) == (1, 1)
    assert learned("skill-feedback.jsonl") == ["pdf-forms"]
    (row,) = skillback("feedback", "status")["skills"]
    assert (row["name"], row["reports"], row["uses"]) == ("pdf-forms", 1, 1), row


def focus(host, model):
    for arguments, shown in ((["db-migrate"], 0), (["--clear"], 1)):
        skillback("focus", *arguments)
        run(*host.command[:-1], "Hello.")
        assert times_told(model, OTHERS["changelog"]) == shown
        assert times_told(model, "- changelog") == 1


def main(name, modules):
    SHOP.mkdir()
    os.chdir(SHOP)
    os.environ["PWD"] = str(SHOP)
    run("git", "init")
    model = ScriptedModel()
    host = getattr(session, name.replace("-", "_"))(Path(modules), model.url)
    write(SHOP / host.skills / "db-migrate/SKILL.md", SKILL)
    for other, text in OTHERS.items():
        header = f"---\nname: {other}\ndescription: {text}\n---\n"
        write(SHOP / host.skills / other / "SKILL.md", f"{header}\nDo it.\n")
    skillback("install", "--adapt", "--yes")
    host.after_install()
    model.calls.append(host.load)
    run(*host.command)
    assert times_told(model, PROPOSAL) == 1, times_told(model, PROPOSAL)
    assert learned("runs.jsonl") == ["db-migrate"]
    proved = "the proposal reached the model once, and the use was recorded"
    if name == "claude-code":
        drift_and_pushback(host, model)
        focus(host, model)
        proved += "; so did the drift message; pushback counts once; focus hides descriptions"
    errors = HOME / ".local/share/skillback/hooks/errors.jsonl"
    assert not errors.exists(), errors.read_text()
    print(f"{name}, adapt: {proved}")


if __name__ == "__main__":
    main(*sys.argv[1:])
