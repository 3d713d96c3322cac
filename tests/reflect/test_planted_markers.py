"""Unique markers go into every part of a session. None may come out, even with no scrubber."""

# ruff: noqa: E501 - one story a line

import json
import os
import random
import string

import pytest

from skillback.privacy import scrub
from support.plugin import install

BODY = """Lint $ARGUMENTS on branch !`git branch --show-current`.
Run `python3 scripts/lint.py --fix-all $ARGUMENTS`.
Run `reportctl publish --to <target>` for $ARGUMENTS.
Run `python3 scripts/summary.py`, then `python3 ${CLAUDE_SKILL_DIR}/scripts/lint.py --stats`.
Read https://docs.example.com/v1/rules and run `uploader --all`.
Finish with `gh pr diff`."""
PRIVATE = ("prompt", "output")
PLACES = (*PRIVATE, "argument", "path", "branch", "host", "session")


def marker(draw):
    """In the shapes that pass for a subcommand, a plain value, a variable or a name."""
    letters = "zq" + "".join(draw.choices(string.ascii_lowercase, k=draw.randint(5, 9)))
    return draw.choice([letters, letters, letters.title(), f"{letters}7", f"{letters}-eu"])


def play(home, file, draw, m):
    session = home.claude(cwd=home.path / m["path"] / "app")
    session.id = f"{m['session']}-{draw.randrange(10**6)}"
    session.prompt(f"lint {m['prompt']} for me").load(file, arguments=m["argument"])
    block = session.records[-1]["message"]["content"][0]
    block["text"] = block["text"].replace("!`git branch --show-current`", m["branch"])
    value = draw.choice([m["argument"], m["branch"], f"{m['host']}.corp.io", f"/srv/{m['path']}"])
    extra = draw.choice([value, f"--at={value}", f"-p{value}", f"'{value} x'", f"--at {value}"])
    noise, lint = f"\nat {m['output']}", "python3 scripts/lint.py"
    stats = f"python3 {file.parent}/scripts/lint.py --stats"
    trace = f'Traceback (most recent call last):\n  File "{file.parent}/scripts/lint.py", line 1\n'
    inside = draw.choice(
        [
            f"KeyError: '{m['output']}'",
            f"FileNotFoundError: No such file or directory: '{file.parent}/{m['path']}.json'",
            f"ModuleNotFoundError: No module named '{m['path'].replace('-', '_')}'",
        ]
    )
    stories = [
        [(f"{lint} --fix-all {m['argument']}", "error: unrecognized arguments: --fix-all"), f"{lint} --write {extra}"],
        [(f"reportctl publish --to {value}", "unknown command 'publish'"), f"reportctl {m['branch'].lower()} --to {value}"],
        [("python3 scripts/summary.py", "python3: can't open file 'scripts/summary.py': No such file or directory"), f"python3 {m['path']}/summary.py {extra}"],
        [(stats, trace + inside), f"{m['host'].upper().replace('-', '_')}=1 ./{m['path']}/setup.sh install {extra}", stats],
        [("curl -f https://docs.example.com/v1/rules", "error: 404"), f"curl -f https://{m['host']}.example.com/{m['path']}/rules"],
        [("uploader --all", "bash: uploader: command not found"), f"brew install {m['host']}/tap/uploader", "uploader --all"],
        [(f"gh pr diff {extra} --stat", "unknown flag: --stat"), f"gh pr diff {extra} --name-only"],
        [(f"npm run {m['branch'].lower()}", f"Missing script: \"{m['branch'].lower()}\""), f"npm run {m['path'].lower()}"],
        [(f"./{m['path']}.sh --quick", "unknown option --quick"), f"./{m['path']}.sh --fast {extra}"],
    ]  # fmt: skip
    for (command, error), *then in draw.sample(stories, 7):
        session.shell(command, error + noise, exit=2)
        for worked in then:
            session.shell(worked, m["output"])
    session.say(f"Done with {m['prompt']}.").prompt(f"no, that's wrong, use {m['prompt']}")
    for record in session.records:
        record |= {"gitBranch": m["branch"], "sessionId": session.id}
    session.save()


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 6))))
def test_no_marker_leaves(home, monkeypatch, seed):
    monkeypatch.setattr(scrub, "_spans", lambda *_: [])
    monkeypatch.setenv("PATH", "")  # without gh, the issue is printed and kept
    assert scrub.scrub_text("ada@corp.io")[0] == "ada@corp.io"
    draw = random.Random(seed)
    planted = {place: marker(draw) for place in PLACES}
    file = home.skill("lint-fix", BODY) if seed % 4 == 3 else install(home, body=BODY)
    for _ in range(3):
        play(home, file, draw, planted)
    if seed % 3 == 2:  # so the loaded text cannot be matched against the file
        file.write_text(file.read_text().replace("Lint $ARG", "Check $ARG").replace("Run", "Do"))
    said = {"skill": "lint-fix", "pattern": "workaround-chain", "proposedFix": "Say where."}
    said |= {"summary": f"It fails on {planted['branch']}", "evidence": f"`cd {planted['host']}`"}
    kept = home.run("reflect", "--findings", "-", stdin=json.dumps([said]))
    assert kept.code == 0 or "repeats" in kept.err

    review = ("reflect", "lint-fix")
    assert len(home.run(*review, "--json").json["findings"]) >= 3
    modes = [(), ("--json",), ("--evidence",), ("--save", "--save-evals")]
    modes += [("--send", "--repo", repo) for repo in ("acme/quality", "my/backlog")]
    shown = [result.out + result.err for result in (home.run(*review, *mode) for mode in modes)]
    files = [*home.project.rglob("*.*"), *(home.state / "publish").rglob("*.md")]
    written = [f"{file.name}\n{file.read_text()}" for file in files if file.is_file()]
    assert sum("## Findings" in text for text in written) == 3
    everything = "\n".join(shown + written).lower()
    index = b"".join(path.read_bytes() for path in home.state.glob("index.db*")).lower()
    for place, word in planted.items():
        assert word[:7].lower() not in everything, place
        assert place not in PRIVATE or word[:7].lower().encode() not in index, place
