"""Questions for the person at the terminal. They go to stderr, so stdout stays a result."""

from __future__ import annotations

import sys

import click

from skillback.common.errors import SkillbackError
from skillback.common.text import one_line


def can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty())


def confirm(question: str) -> bool:
    """No is the default. Ctrl-C and the end of input end the command with exit code 130."""
    return click.confirm(one_line(question), default=False, err=True)


def require_consent(question: str, *, given: bool) -> None:
    """Go on only with `--yes` or a typed yes. Not for sending, which has no `--yes`."""
    if given:
        return
    if not can_ask():
        raise SkillbackError(
            "there is no terminal to ask in, so nothing was changed.",
            "Run the command again with --yes to go ahead.",
        )
    if not confirm(question):
        click.echo("Nothing was changed.", err=True)
        raise click.exceptions.Exit(1)
