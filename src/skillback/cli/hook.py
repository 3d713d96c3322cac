"""`skillback hook`: only its help. The program runs a real hook before it loads this package."""

from __future__ import annotations

import click

from skillback.cli import options


@click.command()
@click.argument("host", type=options.HOST)
@click.argument("event")
def command(host: str, event: str) -> None:
    """Handle one event from a host, with its payload on stdin. `install` sets this up.

    EVENT is the host's own name for it. The exit code is always 0, and errors go to a log
    that `skillback doctor` shows.

    \b
    Example:
      skillback hook claude-code SessionEnd < payload.json
    """
    raise click.UsageError("A hook runs only as the program: skillback hook HOST EVENT.")
