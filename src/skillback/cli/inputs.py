"""Files that the user names on the command line, where `-` is standard input."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from skillback.common.files import cannot_read, decode

if TYPE_CHECKING:
    from skillback.model.reviews import AgentFinding


def input_name(source: str) -> str:
    return "standard input" if source == "-" else source


def read_input(source: str) -> str:
    return decode(_read(source))


def read_findings(source: str) -> list[AgentFinding]:
    """What an agent hands in with `--findings`."""
    from skillback.diagnosis.second_opinion.intake import MAX_BYTES, parse_findings

    return parse_findings(_read(source, MAX_BYTES), input_name(source))


def _read(source: str, limit: int = -1) -> bytes:
    """At most `limit` bytes. Unlike `read_bytes`, it welcomes a pipe such as `<(env)`."""
    try:
        with click.open_file(source, "rb") as file:
            data: bytes = file.read(limit)
    except OSError as error:
        raise cannot_read(input_name(source), error) from error
    return data
