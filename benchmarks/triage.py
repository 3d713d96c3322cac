"""CPU time for `triage` to open a queue of 100,000 lines, from starting Python to its list.

    python benchmarks/triage.py

Exits 1 if a case takes a second or more. Needs a system with `resource`, so not Windows.
"""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import uuid
from datetime import UTC, datetime, timedelta
from pathlib import Path

LINES = 100_000
RUNS = 7
LIMIT_SECONDS = 1.0
CASES = {"none processed": 0, "all but 100 processed": LINES - 100}


def write_queue(home: Path, processed: int) -> None:
    """Each line is another session, which is the slowest case, and one line is damaged."""
    chance, start = random.Random(1), datetime(2025, 1, 1, tzinfo=UTC)
    queue, done = ["{ a line cut short"], []
    for number in range(LINES):
        session = str(uuid.UUID(int=chance.getrandbits(128)))
        at = f"{start + timedelta(minutes=number):%Y-%m-%dT%H:%M:%SZ}"
        row = {"queued_at": at, "cli": "claude-code", "session_id": session}
        path = f"{home}/.claude/projects/-home-dev-shop/{session}.jsonl"
        queue.append(json.dumps(row | {"cwd": "/home/dev/shop", "transcript_path": path}))
        if number < processed:
            mark = {"outcome": "no-findings", "queue_line": len(queue), "read_to": at}
            done.append(json.dumps(row | {"processed_at": at} | mark))
    (folder := home / ".agents/lessons").mkdir(parents=True)
    (folder / "queue.jsonl").write_text("\n".join(queue) + "\n")
    (folder / "processed.jsonl").write_text("\n".join(done) + "\n")


def cpu_seconds(home: Path, waiting: int) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    source = Path(__file__).resolve().parents[1] / "src"
    done = subprocess.run(
        [sys.executable, "-m", "skillback", "triage", "--json"],
        env={"PATH": os.environ["PATH"], "HOME": str(home), "PYTHONPATH": str(source)},
        cwd=home,
        capture_output=True,
        check=True,
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert json.loads(done.stdout)["report"]["queue_remaining"] == waiting
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> int:
    slowest = 0.0
    for name, processed in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            write_queue(home := Path(folder), processed)
            median = statistics.median(cpu_seconds(home, LINES - processed) for _ in range(RUNS))
        print(f"{LINES:,} lines, {name}: {median:.2f} s")
        slowest = max(slowest, median)
    return int(slowest >= LIMIT_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
