"""The CPU time of a hook beside that of bare Python. It fails if any is over its budget.

Run it with the Python that skillback is installed in, so that it measures the installed command:

    .venv/bin/python benchmarks/hooks.py
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

RUNS = 30
BUDGET = 3.0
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


def main():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        times = measure(Path(folder))
    print(f"{'Median CPU ms of ' + str(RUNS):28} python -c pass    hook   times")
    worst = 0
    for name, pairs in times.items():
        bare, hook = map(statistics.median, zip(*pairs, strict=True))
        worst = max(worst, hook / bare)
        print(f"{name:28} {bare:14.1f} {hook:7.1f} {hook / bare:7.2f}")
    return worst > BUDGET


if __name__ == "__main__":
    sys.exit(main())
