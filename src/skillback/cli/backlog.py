"""`skillback backlog`."""

from __future__ import annotations

import os

import click

from skillback.cli import options
from skillback.cli.output import Span, Styled, hint, paragraph, print_json, say, table, warn
from skillback.common.errors import SkillbackError
from skillback.common.folders import project_root
from skillback.common.text import count
from skillback.features.triage.backlog import APPROVED, Handoff, Issue, hand_off, open_issues, refs
from skillback.features.triage.destination import destination, how_to_set_one
from skillback.publish.policy import load_policy

_ROWS = 20


@click.command("backlog")
@options.repo_option("Your backlog. Default: the setting triage.repo.")
@click.option("--auto", is_flag=True, help=f"Only what a person has labelled {APPROVED}.")
@click.option("--label", default="", metavar="NAME", help="Only issues with this label.")
@click.option("--limit", type=click.IntRange(1), metavar="N", help="Select at most N issues.")
@options.json_option
def command(repo: str, auto: bool, label: str, limit: int | None, as_json: bool) -> None:
    """Put your backlog's open issues in order, and in waves by their dependencies.

    It only selects: it starts no work, and changes no issue or label.

    \b
    Example:
      skillback backlog --auto --json
    """
    if not (repo := destination(repo, warn).repo):
        raise SkillbackError("there is no backlog to look at.", how_to_set_one())
    issues = [issue for issue in open_issues(repo) if not label or issue.has_label(label)]
    handoff = hand_off(issues, auto=auto, limit=limit)
    if handoff.cycle:
        warn(f"{_some(handoff.cycle)} depend on each other in a circle, or wait for one.")
    if not as_json:
        _print(repo, issues, handoff, limit or _ROWS)
        return
    policy = load_policy(project_root(os.getcwd()), warn)
    launch = policy.resolve("drive-launch", "externally-visible")
    chosen = set(handoff.selected)
    print_json(
        {
            "repo": repo,
            # An agent acts on this, so it holds no words from an issue that was not selected.
            "issues": [issue.to_json() for issue in issues if issue.number in chosen],
            "handoff": handoff.to_json(),
            "launch": {"action": "drive-launch", **launch.to_json()},
        }
    )


def _print(repo: str, issues: list[Issue], handoff: Handoff, most: int) -> None:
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
        paragraph(f"Waiting for an issue that is left out: {_some(handoff.unapproved_dependency)}.")
    if rows:
        say("Hand off: ", Styled(handoff.drive_args, "bold"))
    else:
        paragraph(f"Nothing to start. A person approves an issue by adding the label {APPROVED}.")


def _notes(issue: Issue, handoff: Handoff) -> str:
    notes = [f"after {_some(sorted(issue.needs), 3)}"] if issue.needs else []
    notes += [f"due {issue.due.date()}"] if issue.due else []
    notes += ["urgent"] if issue.is_urgent else []
    notes += [APPROVED] if issue.has_label(APPROVED) and not handoff.auto_ok_only else []
    return "; ".join(notes)


def _some(numbers: list[int], most: int = 10) -> str:
    return ", ".join(refs(numbers[:most])) + (", …" if len(numbers) > most else "")
