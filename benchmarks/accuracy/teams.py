"""Finding by finding, against the labelled faults in real teams' sessions.

A finding matches a fault if the skill is the same, they share a session, and its sentences or its
quote hold one of the fault's `match` strings. A patch is right if it holds one of `fix_any`. Both
are proxies, and the labels are incomplete: read what is unmatched.
"""

import json
from collections import Counter
from pathlib import Path

from blame import skillback

LEADS_READ = 10
# What each share has to reach on the unseen teams.
TARGETS = {"true": 0.8, "right patches": 0.9, "errors found": 1 / 3, "errors shown": 2 / 3}


def main(labels: Path, homes: Path, *, verbose: bool) -> bool:
    """Scores each set of which `homes` has a team. Only tuned teams' findings are ever listed."""
    sets: dict[str, Counter[str]] = {}
    for repo, source in json.loads((labels / "sources.json").read_text()).items():
        name = repo.replace("/", "+")
        if (homes / name).is_dir():
            faults = json.loads((labels / f"{name}.json").read_text())["faults"]
            counts, notes = _score(skillback("report", homes / name, "--quotes"), faults)
            sets.setdefault(source["set"], Counter()).update(counts)
            for note in notes if verbose and source["set"] == "tune" else ():
                print(name, note)
    print(f"\n{'Teams':14}" + "".join(f"{name:>16}" for name in (*TARGETS, "duplicates")))
    passed = True
    for name, counts in sets.items():
        wholes = [counts[key] for key in ("findings", "patches", "errors", "errors")]
        shares = list(zip(TARGETS, wholes, strict=True))
        cells = [f"{counts[key]} of {whole}" for key, whole in shares]
        print(f"{name:14}" + "".join(f"{cell:>16}" for cell in (*cells, counts["duplicates"])))
        passed &= all(counts[key] >= TARGETS[key] * whole for key, whole in shares)
    return passed


def _score(report: dict, faults: list[dict]) -> tuple[Counter[str], list[str]]:
    counts, notes, found = Counter(), [], set()
    for finding in report["findings"]:
        fault = _fault_of(finding, faults)
        verdict = "unmatched" if not fault else "duplicates" if fault["id"] in found else "true"
        counts.update(["findings", verdict])
        if verdict != "true":
            notes.append(f"{verdict}: {finding['skill']}: {finding['summary']}")
        if finding["replacement"]:
            is_right = bool(fault) and _holds(_fix(finding), fault["fix_any"]) > 0
            counts.update(["patches", *["right patches"] * is_right])
            notes += [f"wrong patch: {finding['proposedFix']}"] * (not is_right)
        found |= {fault["id"]} if fault else set()
    led = (_fault_of(lead, faults) for lead in report["leads"][:LEADS_READ])
    shown = found | {fault["id"] for fault in led if fault}
    for fault in (fault for fault in faults if fault["sure"] and fault["class"] == "error"):
        counts.update(["errors", *["errors found"] * (fault["id"] in found)])
        counts["errors shown"] += fault["id"] in shown
        if fault["id"] not in found:
            notes.append(f"{'lead' if fault['id'] in shown else 'missed'}: {fault['id']}")
    return counts, notes


def _fault_of(finding: dict, faults: list[dict]) -> dict | None:
    parts = (finding["summary"], finding["evidence"], finding["quote"] or "", _fix(finding))
    text, fits = "\n".join(parts), []
    for place, fault in enumerate(faults):
        names = map(_bare, (fault["skill"], *fault.get("also", ())))
        shared = sum(
            any(session.startswith(start) for session in finding["sessions"])
            for start in fault["sessions"]
        )
        strings = _holds(f"{text}\n{text.replace('`', '')}", fault["match"])
        if _bare(finding["skill"]) in names and shared and strings:
            fits.append((strings, shared, place))
    return faults[max(fits)[-1]] if fits else None


def _fix(finding: dict) -> str:
    return f"{finding['proposedFix']}\n{finding['replacement'] or ''}"


def _holds(text: str, strings: list[str]) -> int:
    return sum(string.lower() in text.lower() for string in strings)


def _bare(skill: str) -> str:
    return skill.partition(" (")[0].rpartition(":")[2].lower()
