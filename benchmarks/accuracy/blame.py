"""Whether the right skills are blamed: on each host's recordings, and on real sessions."""

import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path


def skillback(command: str, home: Path, *flags: str) -> dict:
    with tempfile.TemporaryDirectory() as scratch:
        line = [sys.executable, "-m", "skillback", command, "--json", "--since", "all"]
        env = {"HOME": scratch, "PYTHONPATH": str(Path(__file__).resolve().parents[2] / "src")}
        line += ["--home", home.resolve(), *flags]
        done = subprocess.run(line, env=env, cwd=scratch, capture_output=True, check=True)
    return json.loads(done.stdout)


def uses_of_skills(home: Path) -> list[dict]:
    """The answers leave out typed command files."""
    uses = skillback("uses", home)["uses"]
    return [use for use in uses if not (use["is_command"] and use["trigger"] == "user")]


def recordings(folder: Path) -> bool:
    """Each host's `home/` against its `expected.json`."""
    print(f"{'Recordings':14}{'exact uses':>12}{'blamed':>9}{'line and fix':>14}{'falsely':>9}")
    passed = True
    for answers in sorted(folder.glob("*/expected.json")):
        expected = json.loads(answers.read_text())["uses"]
        uses = uses_of_skills(answers.parent / "home")
        findings = skillback("report", answers.parent / "home")["findings"]
        exact = (Counter(map(_facts, uses)) & Counter(map(_facts, expected))).total()
        blamed = {(use["session"], use["skill"]) for use in uses if use["blamed"]}
        guilty = {(use["session"], use["skill"]) for use in expected if use["blame"] == "skill"}
        faulty = [use for use in expected if use["blame"] == "skill" and use["failed_calls"]]
        caught = sum((use["session"], use["skill"]) in blamed for use in faulty)
        placed = sum(any(_gives_fix(finding, use) for finding in findings) for use in faulty)
        shares = (f"{exact}/{max(len(uses), len(expected))}", f"{caught}/{len(faulty)}")
        row = f"{shares[0]:>12}{shares[1]:>9}{f'{placed}/{len(faulty)}':>14}"
        print(f"{answers.parent.name:14}{row}{len(blamed - guilty):9}")
        passed &= exact == len(uses) == len(expected) and caught == placed == len(faulty)
        passed &= blamed <= guilty
    return passed


def real_sessions(folder: Path) -> bool:
    """`home/` against the verdicts of `blame.json` and the loads of `expected.json`."""
    report = skillback("report", folder / "home")
    found = {lead["skill"]: "lead" for lead in report["leads"]}
    found |= {finding["skill"]: "finding" for finding in report["findings"]}
    labels = json.loads((folder / "blame.json").read_text())["skills"]
    results = Counter(
        (label["verdict"], found.get(name, "nothing")) for name, label in labels.items()
    )
    print(f"\n{'Real sessions':14}{'finding':>12}{'lead':>9}{'nothing':>14}")
    for verdict in ("fault", "gap", "not-the-skill", "unsure"):
        cells = [results[verdict, result] for result in ("finding", "lead", "nothing")]
        print(f"{verdict:14}{cells[0]:12}{cells[1]:9}{cells[2]:14}")
    unlabelled = {finding["skill"] for finding in report["findings"]} - set(labels)
    print("Findings on skills with no label:", ", ".join(sorted(unlabelled)) or "none")

    files = json.loads((folder / "expected.json").read_text())["files"].values()
    counted = sum((Counter(file["loads"]) for file in files), Counter())
    ours = Counter(use["skill"] for use in uses_of_skills(folder / "home"))
    differences = {name: ours[name] - counted[name] for name in sorted({*ours, *counted})}
    listed = ", ".join(f"{name} {change:+}" for name, change in differences.items() if change)
    print(f"{ours.total()} uses against {counted.total()} loads counted file by file: {listed}\n")
    caught = results["fault", "finding"] + results["gap", "finding"]
    missed = results["fault", "nothing"] + results["gap", "nothing"]
    return caught >= 5 and not missed and not results["not-the-skill", "finding"]


def _facts(use: dict) -> tuple:
    names = ("session", "skill", "trigger", "pushback", "interrupted")
    return (*(use[name] for name in names), use["failed_calls"] - use.get("denied", 0))


def _gives_fix(finding: dict, use: dict) -> bool:
    """Where a recording gives no line or fix, it is enough that the finding has them."""
    line = (finding["location"] or {}).get("line")
    return (
        finding["skill"] == use["skill"]
        and use["session"] in finding["sessions"]
        and bool(line and finding["replacement"])
        and line == use.get("line", line)
        and use.get("fix_contains", "") in finding["replacement"]
    )
