"""`skillback scrub`: a filter that removes secrets and private details."""

from __future__ import annotations

import sys

import click

from skillback.cli import output
from skillback.common.errors import SkillbackError, reason
from skillback.common.files import decode, write_atomic
from skillback.common.text import listing, printable
from skillback.privacy.scrub import SECRET_CATEGORIES, check_patterns, scrub_text


def _patterns(
    _ctx: click.Context, _option: click.Parameter, given: tuple[str, ...]
) -> tuple[str, ...]:
    try:
        check_patterns(given)
    except SkillbackError as error:
        raise click.BadParameter(printable(str(error))) from error
    return given


@click.command("scrub")
@click.argument("source", metavar="FILE")
@click.option("--out", metavar="FILE", help="Write here instead of to standard output.")
@click.option("--report", is_flag=True, help="Count what was removed, on standard error.")
@click.option(
    "--fail-on-secret", is_flag=True, help="If there is a secret, write nothing and exit with 1."
)
@click.option(
    "--term", "terms", multiple=True, help="Also remove this word, in any case. Repeatable."
)
@click.option(
    "--terms-file", metavar="FILE", help="More terms, one a line; # starts a comment line."
)
@click.option(
    "--pattern",
    "patterns",
    multiple=True,
    metavar="REGEX",
    callback=_patterns,
    help="Also remove what this matches. Repeatable.",
)
def command(
    source: str,
    out: str | None,
    report: bool,
    fail_on_secret: bool,
    terms: tuple[str, ...],
    terms_file: str | None,
    patterns: tuple[str, ...],
) -> None:
    """Remove secrets and private details from FILE, or from standard input if FILE is -.

    Tokens, keys, passwords, emails, home paths, private hosts, addresses and your own names
    become [REDACTED:category]. No filter finds everything: read the result before you share it.

    \b
    Examples:
      skillback scrub build.log --report
      git diff | skillback scrub - --term acme --fail-on-secret
    """
    if terms_file is not None:
        if terms_file == source == "-":
            raise click.UsageError("FILE and --terms-file cannot both be standard input.")
        lines = map(str.strip, _read(terms_file).splitlines())
        terms += tuple(line for line in lines if not line.startswith("#"))
    text, redactions = scrub_text(_read(source), terms, patterns)
    if report:
        output.say("=== scrub report ===", err=True)
        for entry in redactions:
            output.say(f"  {entry['category']}: {entry['count']} redaction(s)", err=True)
        if not redactions:
            output.say("  (no redactions)", err=True)
    secrets = [entry["category"] for entry in redactions if entry["category"] in SECRET_CATEGORIES]
    if fail_on_secret and secrets:
        raise SkillbackError(
            f"{_name(source)} holds a secret ({listing(secrets)}).",
            "Nothing was written. Remove it, or drop --fail-on-secret to have it redacted.",
        )
    if out not in (None, "-"):
        write_atomic(str(out), text, private=True)
    elif sys.stdout.isatty():
        output.say(text.removesuffix("\n"))
    else:
        # A filter hands on all that it does not remove, line ends included.
        sys.stdout.buffer.write(text.encode("utf-8", "replace"))


def _name(source: str) -> str:
    return "standard input" if source == "-" else source


def _read(source: str) -> str:
    try:
        # Not `read_text`: a pipe such as `<(env)` is welcome here.
        with click.open_file(source, "rb") as file:
            return decode(file.read())
    except OSError as error:
        raise SkillbackError(
            f"cannot read {_name(source)}: {reason(error)}.",
            "Nothing was written. Check the path and its permissions.",
        ) from error
