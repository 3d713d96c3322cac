"""Flags that mean the same in every command."""

from __future__ import annotations

from datetime import datetime

import click

from skillback.common.clock import Window, parse_instant, parse_window


def _instant(_ctx: click.Context, _option: click.Parameter, text: str | None) -> datetime | None:
    if text is None:
        return None
    when = parse_instant(text)
    if when is None or not 1970 < when.year < 9999:
        raise click.BadParameter(f"{text!r} is not a time. Write it as 2026-03-31T12:00:00Z.")
    return when


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
since_option = click.option(
    "--since",
    default="30d",
    show_default=True,
    metavar="WHEN",
    help="How far back to look: 12h, 7d, 2w, a date, or all.",
)
now_option = click.option(
    "--now", metavar="TIME", callback=_instant, help="Take this RFC 3339 time as the present."
)


def window(since: str, now: datetime | None) -> Window:
    try:
        return parse_window(since, now)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="'--since'") from error
