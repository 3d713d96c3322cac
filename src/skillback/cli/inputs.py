"""Files that the user names on the command line, where `-` is standard input."""

from __future__ import annotations

import click

from skillback.common.files import cannot_read


def input_name(source: str) -> str:
    return "standard input" if source == "-" else source


def read_input(source: str, limit: int = -1) -> bytes:
    """At most `limit` bytes. Unlike `read_bytes`, it welcomes a pipe such as `<(env)`."""
    try:
        with click.open_file(source, "rb") as file:
            data: bytes = file.read(limit)
    except OSError as error:
        raise cannot_read(input_name(source), error) from error
    return data
