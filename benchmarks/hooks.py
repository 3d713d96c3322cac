"""The CPU time of a hook beside that of bare Python. It fails if any is over its budget.

Run it with the Python that skillback is installed in, so that it measures the installed command:

    .venv/bin/python benchmarks/hooks.py [ROUTING_DATA_FOLDER]

The hooks of `install --adapt` get 300 skills: real ones from that folder, else generated ones.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 30
BUDGET = 3.0
ADAPT_BUDGET = 5.0
ADAPT_SKILLS = 300
SKILL = "---\nname: db\n---\n" + "Run `./scripts/db.sh migrate --env dev` and wait.\n" * 200


def cases(project):
    plain = {"cwd": str(project), "transcript_path": str(project / "t.jsonl"), "prompt": "/db go"}
    cursor = {"cursor_version": "2.6", "workspace_roots": [str(project)], "prompt": "/db go"}
    shell = {"tool_input": {"command": "./scripts/db.sh migrate --env dev | tail -n 5"}}
    output = "applying\n" * 500 + "db.sh: unknown command 'migrate'\n"
    cursor_result = {"tool_name": "Shell", "tool_output": {"exitCode": 2, "stdout": output}}
    kiro_result = {"tool_name": "execute_bash", "tool_response": output + "Exit Code: 2"}
    return [
        ("claude-code", "SessionStart", plain),
        ("claude-code", "SessionEnd", plain),
        ("codex", "SessionEnd", plain),
        ("gemini", "SessionEnd", plain),
        ("copilot", "sessionEnd", {"cwd": str(project)}),
        ("opencode", "session.idle", {"directory": str(project)}),
        ("cursor", "beforeSubmitPrompt", cursor),
        ("cursor", "postToolUse", cursor | shell | cursor_result),
        ("kiro", "UserPromptSubmit", plain),
        ("kiro", "PostToolUse", plain | shell | kiro_result),
        ("kiro", "Stop", plain),
    ]


def cpu_ms(command, payload, environment):
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, env=environment
    )
    with process.stdin:
        process.stdin.write(payload)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return (usage.ru_utime + usage.ru_stime) * 1000


def measure(home):
    project, state = home / "shop", home / "state"
    for path, text in {
        project / ".cursor/skills/db/SKILL.md": SKILL,
        project / ".kiro/skills/db/SKILL.md": SKILL,
        project / ".skillback.toml": "hooks.queue = true",
        state / "config.toml": "hooks.scan = true",
    }.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    environment = {"HOME": str(home), "SKILLBACK_HOME": str(state), "PATH": os.defpath}
    program = str(Path(sys.executable).with_name("skillback"))
    times = {}
    for run in range(RUNS):
        ids = {"session_id": f"s{run}", "input": {"sessionID": f"s{run}"}}
        for host, event, fields in cases(project):
            bare = cpu_ms([sys.executable, "-c", "pass"], b"", environment)
            payload = json.dumps(fields | ids).encode()
            hook = cpu_ms([program, "hook", host, event], payload, environment)
            times.setdefault(f"{host} {event}", []).append((bare, hook))
            # Each session's end then pays for starting a scan, which finds nothing to do.
            (state / "hooks/scan.wanted").unlink(missing_ok=True)
    errors = state / "hooks/errors.jsonl"
    assert not errors.exists(), errors.read_text()
    assert len((home / ".agents/lessons/queue.jsonl").read_text().splitlines()) == 6 * RUNS
    return times


def adapt_skills(data_folder):
    everyday = json.loads(Path(__file__).with_name("routing_everyday.json").read_bytes())["skills"]
    chooser = random.Random(0)
    if data_folder:
        lines = Path(data_folder, "catalog.jsonl").read_bytes().splitlines()
        skills = list({skill["name"]: skill for skill in map(json.loads, lines)}.values())
    else:
        words = sorted({word for word in Path(os.__file__).read_text().split() if word.isalpha()})
        texts = [" ".join(chooser.choices(words, k=500)) for _ in range(ADAPT_SKILLS)]
        skills = [{"name": f"s{n}", "description": t[:300], "body": t} for n, t in enumerate(texts)]
    return everyday + chooser.sample(skills, ADAPT_SKILLS - len(everyday))


def adapt_cases():
    """One session's events, in order."""
    task = "Build the Docker image for the checkout service and push it to the registry"
    log = "\nFAILED tests/test_cart.py::test_total - AssertionError: 41 != 42" * 60
    private = (
        "Use the rollback skill. The notes are in /home/ann/shop/NOTES.md and at "
        "https://wiki.corp.example/shop?page=12; log in with DB_PASSWORD=" + "tiger" + "42, "
        "then mail ann@corp.example. " + "Each region has its own list of releases. " * 40
    )
    skill = {"tool_name": "Skill", "tool_input": {"skill": "docker-build"}}
    read = {"tool_name": "Read", "tool_input": {"file_path": "cart.py"}}
    return [
        ("session start", "SessionStart", {}),
        ("prompt, with a proposal", "UserPromptSubmit", {"prompt": task}),
        ("a skill's use", "PostToolUse", skill),
        ("another tool", "PostToolUse", read),
        ("prompt, nothing fits", "UserPromptSubmit", {"prompt": "rename total to amount"}),
        ("prompt, the same task", "UserPromptSubmit", {"prompt": task}),
        ("prompt, pushback", "UserPromptSubmit", {"prompt": "No, that's the wrong module"}),
        ("prompt, 4 KB of log", "UserPromptSubmit", {"prompt": f"Have a look:{log}"}),
        ("prompt, a proposal to scrub", "UserPromptSubmit", {"prompt": private}),
        ("session end", "SessionEnd", {}),
    ]


def measure_adapt(home, data_folder):
    project, state = home / "shop", home / "state"
    (project / ".git").mkdir(parents=True)
    for skill in adapt_skills(data_folder):
        (folder := home / ".claude/skills" / skill["name"]).mkdir(parents=True, exist_ok=True)
        text = f"---\ndescription: {json.dumps(skill['description'])}\n---\n{skill.get('body', '')}"
        (folder / "SKILL.md").write_text(text, encoding="utf-8")
    reply = {"type": "assistant", "message": {"content": "The tests ran, and two fail. " * 20}}
    (transcript := home / "t.jsonl").write_text((json.dumps(reply) + "\n") * 1000)
    environment = {"HOME": str(home), "SKILLBACK_HOME": str(state), "PATH": os.defpath}
    program = str(Path(sys.executable).with_name("skillback"))
    subprocess.check_output([program, "install", "--adapt", "--yes"], env=environment)
    times = {}
    for run in range(RUNS):
        for name, event, fields in adapt_cases():
            ids = {"session_id": f"s{run}", "cwd": str(project), "transcript_path": str(transcript)}
            bare = cpu_ms([sys.executable, "-c", "pass"], b"", environment)
            payload = json.dumps(fields | ids).encode()
            hook = cpu_ms([program, "hook", "claude-code", event], payload, environment)
            times.setdefault(f"adapt: {name}", []).append((bare, hook))
            (state / "hooks/scan.wanted").unlink(missing_ok=True)
    errors = state / "hooks/errors.jsonl"
    assert not errors.exists(), errors.read_text()
    assert "[REDACTED:" in (project / ".claude/learning/task-skill-proposals.json").read_text()
    for name in ("runs", "skill-feedback", "proposalOutcome"):  # each session did all its work
        rows = (project / f".claude/learning/{name}.jsonl").read_text(encoding="utf-8")
        assert len(rows.splitlines()) >= RUNS, name
    return times


def worst_ratio(times):
    worst = 0
    for name, pairs in times.items():
        bare, hook = map(statistics.median, zip(*pairs, strict=True))
        worst = max(worst, hook / bare)
        print(f"{name:36} {bare:14.1f} {hook:7.1f} {hook / bare:7.2f}")
    return worst


def main(data_folder=None):
    print(f"{'Median CPU ms of ' + str(RUNS):36} python -c pass    hook   times")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        plain = worst_ratio(measure(Path(folder, "plain")))
        adapt = worst_ratio(measure_adapt(Path(folder, "adapt"), data_folder))
    return plain > BUDGET or adapt > ADAPT_BUDGET


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
