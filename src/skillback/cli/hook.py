"""`skillback hook`: only its help. The program runs a real hook before it loads this package."""

from __future__ import annotations

import click


@click.command(options_metavar="HOST EVENT")
def command() -> None:
    """Handle one event from a host, with its payload on stdin. `install` sets this up.

    EVENT is the host's own name for it. The exit code is always 0, and errors go to a log
    that `skillback doctor` shows.

    \b
    Example:
      skillback hook claude-code SessionEnd < payload.json
    """
    raise click.UsageError("Give a HOST and an EVENT.")
