"""A first and a repeat `report`, beside ccusage and a bare msgspec pass, in one run.

    python benchmarks/make_home.py /tmp/home --mb 500
    npm install --prefix /tmp/ccusage ccusage@20.0.24
    python benchmarks/speed.py /tmp/home /tmp/ccusage/node_modules/.bin/ccusage

The home may also be a recorded one, or one from grow_home.py. Exits 1 if a limit is passed, or if
the uses differ from the home's truth.json, where it has one. Not for Windows.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

LIMITS = {"first report": 1.5, "repeat report": 0.4}  # times ccusage's wall time
MEMORY_LIMIT_MB = 200
BARE_PASS = """
import msgspec, pathlib
class Record(msgspec.Struct):
    type: str = ""
decode = msgspec.json.Decoder(Record).decode
for path in (pathlib.Path.home() / ".claude/projects").rglob("*.jsonl"):
    for line in path.open("rb", buffering=2**18):
        try:
            decode(line)
        except msgspec.DecodeError:
            pass
"""


def measure(command: list[str], env: dict[str, str]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds, and the peak MB of the largest process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"failed: {command}")
    per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_mb


def is_exact(program: list[str], env: dict[str, str], truth: dict) -> bool:
    listed = subprocess.check_output([*program, "uses", "--json", "--since", "all"], env=env)
    uses, totals = json.loads(listed)["uses"], truth["totals"]
    found = {
        "by skill": Counter(use["skill"] for use in uses),
        "typed": sum(use["trigger"] == "user" for use in uses),
        "in a subagent": sum(use["subagent"] for use in uses),
        "failed": sum(use["failed_calls"] for use in uses),
        "blamed": sum(use["blamed"] for use in uses),
        "pushback": sum(use["pushback"] for use in uses),
    }
    names = ("slash", "subagent", "failed", "failed", "pushback")
    expected = [+Counter(truth["uses"]), *(totals[name] for name in names)]
    wrong = [name for name, right in zip(found, expected, strict=True) if found[name] != right]
    print(f"{len(uses)} uses of {totals['uses']}; differences from truth.json: {wrong or 'none'}")
    return not wrong


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("home", type=Path)
    parser.add_argument("ccusage")
    parser.add_argument("--rounds", type=int, default=7)
    given = parser.parse_args()
    answers = given.home / "truth.json"
    truth = json.loads(answers.read_text()) if answers.exists() else None
    window = ["--now", truth["now"]] if truth else ["--since", "all"]
    size = sum(path.stat().st_size for path in given.home.glob(".claude/projects/**/*.jsonl"))
    program = [sys.executable, "-m", "skillback"]
    commands = {
        "ccusage": [given.ccusage, "claude", "daily", "--offline", "--json"],
        "bare msgspec pass": [sys.executable, "-c", BARE_PASS],
        "first report": [*program, "report", *window],
        "repeat report": [*program, "report", *window],
    }
    runs: dict[str, list[tuple[float, float, float]]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as scratch:
        env = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
        env |= {"HOME": str(given.home.resolve()), "SKILLBACK_HOME": f"{scratch}/state"}
        # The commands take turns, so that a busy moment slows them alike. The first round warms up.
        for _ in range(given.rounds + 1):
            shutil.rmtree(env["SKILLBACK_HOME"], ignore_errors=True)
            for name, command in commands.items():
                runs[name].append(measure(command, env))
        passed = truth is None or is_exact(program, env, truth)

    print(f"{size / 1e6:.0f} MB, {os.cpu_count()} cores, medians")
    print(f"{'':20}{'wall s':>8}{'CPU s':>8}{'peak MB':>9}{'× ccusage':>11}")
    reference = statistics.median(run[0] for run in runs["ccusage"][1:])
    for name, results in runs.items():
        wall, cpu, peak = map(statistics.median, zip(*results[1:], strict=True))
        print(f"{name:20}{wall:8.2f}{cpu:8.2f}{peak:9.0f}{wall / reference:11.2f}")
        if name in LIMITS:
            passed &= wall / reference <= LIMITS[name] and peak <= MEMORY_LIMIT_MB
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
