"""The backlog on a terminal."""

from __future__ import annotations

from skillback.cli.output import Span, Styled, hint, paragraph, say, table
from skillback.common.text import count
from skillback.features.triage.backlog import APPROVED, Handoff, Issue, refs


def print_backlog(repo: str, issues: list[Issue], handoff: Handoff, most: int) -> None:
    heading = count(len(issues), "open issue")
    chosen = set(handoff.selected)
    say(Styled(repo, "bold"), f": {heading}", f", {len(chosen)} selected" * handoff.auto_ok_only)
    wave_of = {number: str(n) for n, wave in enumerate(handoff.waves, 1) for number in wave}
    rows: list[list[Span]] = [
        [f"#{issue.number}", wave_of.get(issue.number, "-"), issue.title, _notes(issue, handoff)]
        for issue in issues
        if issue.number in chosen
    ]
    if rows:
        say()
        table(("Issue", "Wave", "Title", "Notes"), rows[:most], right=(0, 1))
    if len(rows) > most:
        hint(f"… and {len(rows) - most:,} more; --json has them all.")
    if not handoff.auto_ok_only:
        return
    say()
    if handoff.unapproved_dependency:
        paragraph(f"Waiting for an issue that is left out: {some(handoff.unapproved_dependency)}.")
    if rows:
        say("Hand off: ", Styled(handoff.drive_args, "bold"))
    else:
        paragraph(f"Nothing to start. A person approves an issue by adding the label {APPROVED}.")


def _notes(issue: Issue, handoff: Handoff) -> str:
    notes = [f"after {some(sorted(issue.needs), 3)}"] if issue.needs else []
    notes += [f"due {issue.due.date()}"] if issue.due else []
    notes += ["urgent"] if issue.is_urgent else []
    notes += [APPROVED] if issue.has_label(APPROVED) and not handoff.auto_ok_only else []
    return "; ".join(notes)


def some(numbers: list[int], most: int = 10) -> str:
    return ", ".join(refs(numbers[:most])) + (", …" if len(numbers) > most else "")
