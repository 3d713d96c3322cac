"""`skillback observe`: skill health from agent logs, and what changed since the last run."""

from __future__ import annotations

from datetime import datetime
from pathlib import Path

import click

from skillback.analysis.health_patterns import CONCERNING, DORMANT, HEALTHY
from skillback.cli import options, output
from skillback.cli.output import Styled
from skillback.cli.scope import diagnosis_of
from skillback.common import config
from skillback.common.clock import Window
from skillback.common.home import Home
from skillback.common.text import count, nearest
from skillback.features.observe.project import find_project
from skillback.features.observe.run import NoLogs, Observation, observe
from skillback.features.observe.unlogged import UnloggedUse
from skillback.features.observe.wording import error_rate, known_action, milliseconds

_STYLES = {CONCERNING: "red", HEALTHY: "green", DORMANT: "dim"}


@click.command("observe")
@click.option("--pack", metavar="NAME", help="Look at this pack only.")
@click.option("--sessions", is_flag=True, help="Also count the uses in this project's transcripts.")
@click.option(
    "--project",
    "chosen",
    type=options.DIR,
    default="",
    help="With --sessions: take the sessions that ran in this folder.",
)
@options.home_option
@options.since_option
@options.now_option
@click.option("--check", is_flag=True, help="Exit 1 on a new degradation, for cron and CI.")
@options.json_option
@click.pass_context
def command(
    ctx: click.Context,
    pack: str | None,
    sessions: bool,
    chosen: str,
    home: str | None,
    since: str,
    now: datetime | None,
    check: bool,
    as_json: bool,
) -> None:
    """Judge skills by their agent logs, and emit an event when one's health changes.

    Reads grimoires/*/agent-logs/*.jsonl in this project, which `skillback log` writes.
    The report goes to grimoires/observer/agent-feedback/.

    \b
    Examples:
      skillback observe --since 7d --check
      skillback observe --sessions
    """
    if (home or chosen) and not sessions:
        raise click.UsageError("--home and --project choose transcripts, so they need --sessions.")
    window = options.window(since, now)
    project, state_key = find_project(Path.cwd(), or_root=sessions), "".join(since.lower().split())
    uses: list[UnloggedUse] = []
    if sessions:
        from skillback.features.observe.sessions import (
            session_scope,
            session_state_key,
            session_uses,
        )

        settings = config.load(str(project), output.warn)
        scope = session_scope(project, window, Home(home), chosen)
        uses = session_uses(diagnosis_of(scope), settings)
        state_key = session_state_key(state_key, Home(home), chosen)
    seen = observe(project, window, state_key=state_key, pack=pack, uses=uses, warn=output.warn)
    if isinstance(seen, NoLogs):
        output.say(_no_logs(seen, pack, window if sessions else None), err=as_json)
    elif not as_json:
        _show(seen, window)
    if as_json:
        output.print_json(seen.as_json())
    if check and seen.degradations:
        output.say(f"Check failed: {count(seen.degradations, 'new degradation')}.", err=True)
        ctx.exit(1)


def _no_logs(seen: NoLogs, pack: str | None, searched: Window | None) -> str:
    if pack is not None and seen.has_files:
        guess = nearest(pack, seen.known_packs)
        return f"No logs for pack {pack}" + (f"\nDid you mean {guess}?" if guess else "")
    if searched:
        return (
            f"No agent logs found. No session in this project used a skill ({searched.label}).\n"
            "Try a longer --since, or --project DIR for the sessions of another folder."
        )
    return (
        "No agent logs found. They belong in grimoires/PACK/agent-logs/. To add a line:\n"
        "  skillback log --pack PACK --skill SKILL --status success\n"
        "To judge skills by their transcripts instead:\n  skillback observe --sessions"
    )


def _show(seen: Observation, window: Window) -> None:
    packs = count(len({health.pack for health in seen.skills}), "pack")
    if seen.skills:
        output.say(
            Styled(f"{count(len(seen.skills), 'skill')} in {packs}", "bold"), ", ", window.label
        )
        output.say()
        rows: list[list[output.Span]] = [
            [
                health.subject,
                f"{health.invocations:,}",
                error_rate(health),
                milliseconds(health.median_ms),
                Styled(health.state, _STYLES.get(health.state, "yellow")),
            ]
            for health in seen.skills
        ]
        output.table(("Skill", "Uses", "Errors", "Median", "State"), rows, right=(1, 2, 3))
    else:
        output.say(f"No uses in the window ({window.label}). Try a longer --since.")
    output.say()
    if not seen.changes:
        output.say("No new transitions.")
    else:
        events = count(len(seen.emitted), "event")
        output.say(Styled(count(len(seen.changes), "transition"), "bold"), f", {events} emitted")
    for change in seen.changes:
        text = f"{change.subject}: {change.previous} → {change.current}: {change.evidence}"
        output.paragraph(text, indent="  ", hang="      ")
    if advised := [health for health in seen.skills if health.action]:
        output.say()
        output.say(Styled("Suggested actions", "bold"))
    for health in advised:
        output.paragraph(f"{health.subject}: {known_action(health)}", indent="  ", hang="      ")
    output.say()
    output.say(f"Report: {seen.report}")
