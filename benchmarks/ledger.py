"""CPU cost of `ledger score` and `ledger kudo`, against bare Python and as the ledger grows.

    python benchmarks/ledger.py

Exits 1 if a command costs over 10 times `python -c pass` on 2,000 entries, or over 10 times as
much on 20,000. Needs a system with `resource`, so not Windows.
"""

import hashlib
import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

SIZES = (2_000, 20_000)
RUNS = 21
LIMIT = 10
COMMANDS = {
    "score": ["score", "agent-3"],
    "kudo": [
        *("kudo", "--issuer", "cro", "--subject", "agent-3", "--domain", "quality", "--item", "7"),
        *("--description", "Found the cause", "--evidence", "PR 1"),
    ],
}


def make_project(root: Path, size: int) -> None:
    """`size` rewards for 20 subjects over two years, with their events and accepted items."""
    chance = random.Random(size)
    sections: dict[str, list[str]] = {f"agent-{number}": [] for number in range(20)}
    events = []
    for number in range(1, size + 1):
        subject, kind = chance.choice(list(sections)), chance.choice(["kudo", "reprimand"])
        day = date(2024, 1, 1) + timedelta(days=number * 730 // size)
        reward, item, ts = f"{kind[0].upper()}-{number:03}", str(number // 4), f"{day}T10:00:00Z"
        severity = "**Severity:** low\n" if kind == "reprimand" else ""
        sections[subject].append(
            f"\n### {reward} [{kind}] {day} — cro / quality\n\n{severity}**Item:** {item}\n"
            f"**Description:** What happened in change {number}, in a sentence of usual length\n"
            f"**Evidence:** PR {number}\n**Origin tier:** governance\n"
        )
        about = {"type": kind, "issuer": "cro", "subject": subject, "domain": "quality"}
        ids = {"item": item, "reward_id": reward, "agent": "cro"}
        events.append({"ts": ts, "event": "reward-issued", **about, **ids})
        if number % 4 == 0:
            events.append({"ts": ts, "event": "item-accepted", "item": item, "agent": "owner"})
    ledger = "".join(f"\n## {name}\n{''.join(entries)}" for name, entries in sections.items())
    digest = hashlib.sha256(ledger.encode()).hexdigest()
    for name, text in {
        "fleet-config.json": json.dumps({"agents": {"governance": ["cro"]}}),
        ".claude/rewards/ledger.md": ledger,
        ".claude/rewards/ledger-checksum.sha256": f"{digest}  ledger.md\n",
        ".claude/metrics/events.jsonl": "".join(json.dumps(event) + "\n" for event in events),
        ".claude/findings/register.md": "## Active Findings\n\n## Resolved Findings\n",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text.encode())


def cpu_ms(arguments: list[str], folder: Path, env: dict[str, str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(
        [sys.executable, *arguments], cwd=folder, env=env, check=True, capture_output=True
    )
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


def measure(scratch: Path) -> dict[object, float]:
    """Medians. The commands take turns, so that a busy moment slows them alike."""
    # As after `pip install`, the bytecode exists: the first round, which is not counted, writes it.
    package = Path(__file__).resolve().parents[1] / "src" / "skillback"
    shutil.copytree(package, scratch / "src" / "skillback")
    env = {"HOME": str(scratch), "PATH": os.environ["PATH"], "PYTHONPATH": str(scratch / "src")}
    for size in SIZES:
        make_project(scratch / str(size), size)
    samples: dict[object, list[float]] = {}
    for _ in range(RUNS + 1):
        samples.setdefault("bare", []).append(cpu_ms(["-c", "pass"], scratch, env))
        for size in SIZES:
            for name, arguments in COMMANDS.items():
                cost = cpu_ms(["-m", "skillback", "ledger", *arguments], scratch / str(size), env)
                samples.setdefault((name, size), []).append(cost)
    return {key: statistics.median(costs[1:]) for key, costs in samples.items()}


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        costs = measure(Path(scratch))
    print(f"python -c pass: {costs['bare']:.0f} ms")
    worst = 0.0
    for name in COMMANDS:
        small, large = (costs[name, size] for size in SIZES)
        print(
            f"{name}: {small:.0f} ms on {SIZES[0]:,} entries ({small / costs['bare']:.1f} x bare), "
            f"{large:.0f} ms on {SIZES[1]:,} ({large / small:.1f} x as much)"
        )
        worst = max(worst, small / costs["bare"], large / small)
    return int(worst > LIMIT)


if __name__ == "__main__":
    sys.exit(main())
