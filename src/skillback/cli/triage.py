"""`skillback triage`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from skillback.cli import options
from skillback.cli.scope import scope_options

if TYPE_CHECKING:
    from skillback.diagnosis.scope import Scope


@click.command("triage")
@options.repo_option("Your backlog. Default: the setting triage.repo.")
@click.option(
    "--limit",
    type=click.IntRange(1),
    default=10,
    metavar="N",
    help="Take only the oldest N sessions.  [default: 10]",
)
@click.option("--backfill", "fill", is_flag=True, help="First queue the sessions of --since.")
@click.option("--dry-run", is_flag=True, help="Show it all; write and send nothing.")
@click.option(
    "--findings",
    type=options.FILE,
    help="Add an agent's own lessons, as for `reflect --findings`.",
)
@options.approve_option()
@click.option("--select", metavar="NUMBERS", help="With --approve: 1,3 or all or none.")
@scope_options
@options.json_option
def command(
    scope: Scope, dry_run: bool, token: str | None, select: str | None, **flags: Any
) -> None:
    """Work through the queue of finished sessions, and file their lessons in your own backlog.

    You see each issue before it is filed. With no backlog it only lists the lessons. To tell a
    skill's author, use `skillback reflect SKILL --send`.

    \b
    Example:
      skillback triage --backfill --repo you/backlog
    """
    from skillback.cli.triage_run import run

    dry_run = dry_run or not scope.home.is_own
    if select is not None and token is None:
        raise click.UsageError("--select chooses among a token's drafts, so it needs --approve.")
    if token is not None and dry_run:
        raise click.UsageError("--approve does not go with --dry-run, --home or --demo.")
    run(scope, dry_run=dry_run, token=token, select=select, **flags)
