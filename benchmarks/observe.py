"""`skillback observe` on a large invented log, against a plain `json.loads` pass over it.

Usage: python benchmarks/observe.py [--lines N] [--runs N] [--shape NAME]
Exits 1 if a shape takes over 1.5 times the CPU of the plain pass, or over 300 MB. POSIX only.
"""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

NOW = datetime(2026, 3, 31, 12, tzinfo=UTC)
MOST_RATIO = 1.5
MOST_MEGABYTES = 300
# Packs, skills in a pack, files in a pack, and whether the lines are untidy.
SHAPES = {
    "fleet": (10, 20, 30, False),
    "one-file": (1, 1, 1, False),
    "untidy": (10, 20, 30, True),
}
PLAIN_PASS = """
import glob, json
for name in glob.glob("grimoires/*/agent-logs/*.jsonl"):
    with open(name, encoding="utf-8-sig") as file:
        for line in file:
            json.loads(line)
"""


def invent_record(chance: random.Random, pack: str, skills: int, untidy: bool) -> dict:
    when = NOW - timedelta(seconds=chance.randrange(30 * 86400))
    duration = int(chance.lognormvariate(6, 0.5))
    record = {
        "ts": when.strftime("%Y-%m-%d %H:%M:%S" if untidy else "%Y-%m-%dT%H:%M:%SZ"),
        "pack": pack,
        "skill": f"skill-{chance.randrange(skills)}",
        "status": "success",
        "duration_ms": str(duration) if untidy else duration,
        "artifacts_written": 1,
        "events_emitted": 1,
    }
    if chance.random() < 0.1:
        record |= {"status": "error", "error": chance.choice(["timed out", "helm: not found"])}
    return record


def write_logs(project: Path, lines: int, shape: str) -> None:
    packs, skills, files, untidy = SHAPES[shape]
    chance = random.Random(1)
    for number in range(packs * files):
        pack = f"pack-{number % packs}"
        path = project / f"grimoires/{pack}/agent-logs/2026-03-{number // packs + 1:02}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        encoding, newline = ("utf-8-sig", "\r\n") if untidy else ("utf-8", "\n")
        with path.open("w", encoding=encoding, newline=newline) as file:
            for _ in range(number, lines, packs * files):
                record = invent_record(chance, pack, skills, untidy)
                file.write(json.dumps(record, separators=(",", ":")) + "\n")


def measure(arguments: list[str], project: Path) -> tuple[float, float, bytes]:
    """CPU seconds, peak megabytes and output of one Python process."""
    source = Path(__file__).resolve().parent.parent / "src"
    variables = {"HOME": str(project), "SKILLBACK_HOME": str(project), "PYTHONPATH": str(source)}
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, cwd=project, env=variables, stdout=subprocess.PIPE) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return usage.ru_utime + usage.ru_stime, peak_bytes / 1e6, output


def run_shape(shape: str, lines: int, runs: int) -> bool:
    plain, ours, peaks = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder)
        write_logs(project, lines, shape)
        for _ in range(runs):
            for written in ("observer", "loa", "shared"):
                shutil.rmtree(project / "grimoires" / written, ignore_errors=True)
            plain.append(measure(["-c", PLAIN_PASS], project)[0])
            flags = ["observe", "--json", "--now", NOW.isoformat()]
            seconds, peak, output = measure(["-m", "skillback", *flags], project)
            counted = sum(skill["invocations"] for skill in json.loads(output)["skills"].values())
            if counted != lines:
                sys.exit(f"observe counted {counted:,} of {lines:,} lines")
            ours.append(seconds)
            peaks.append(peak)
    ratio = min(ours) / min(plain)
    print(f"{shape:9} {min(plain):8.2f} s {min(ours):6.2f} s {ratio:6.2f} {max(peaks):5.0f} MB")
    return ratio <= MOST_RATIO and max(peaks) <= MOST_MEGABYTES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lines", type=int, default=1_000_000)
    parser.add_argument("--runs", type=int, default=3, help="the least CPU time is reported")
    parser.add_argument("--shape", choices=SHAPES, action="append")
    options = parser.parse_args()
    print("shape     json.loads  observe  ratio     peak")
    passed = [run_shape(shape, options.lines, options.runs) for shape in options.shape or SHAPES]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
