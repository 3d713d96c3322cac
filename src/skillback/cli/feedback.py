"""`skillback feedback`: what users say about the agent's work."""

from __future__ import annotations

import sys
from typing import Any

import click

from skillback.analysis.pushback.detect import THRESHOLD, pushback_score
from skillback.cli import batch, output
from skillback.cli.options import json_option
from skillback.common.errors import SkillbackError
from skillback.common.files import decode


@click.group()
def command() -> None:
    """Work with pushback: prompts that correct or reject what the agent did.

    Example: skillback feedback detect "No, that's the wrong file"
    """


@command.command()
@click.argument("text", required=False)
@click.option("--previous", default="", metavar="TEXT", help="What the agent said just before.")
@click.option(
    "--after-interrupt", is_flag=True, help="The user had just stopped or refused the agent."
)
@json_option
@click.option("--jsonl", is_flag=True, help="Score one JSON object a line from stdin.")
def detect(
    text: str | None, previous: str, after_interrupt: bool, as_json: bool, jsonl: bool
) -> None:
    """Say whether a prompt is pushback. Nothing is stored.

    Without TEXT, or with -, reads the prompt from stdin. With --jsonl, each line holds "text",
    and may hold "previous" and "after_interrupt".

    \b
    Examples:
      skillback feedback detect "No, that's the wrong file"
      skillback feedback detect no --previous "Shall I push it?"
      skillback feedback detect --jsonl < prompts.jsonl
    """
    if jsonl:
        if text not in (None, "-") or previous or after_interrupt or as_json:
            raise click.UsageError("--jsonl reads everything from stdin, so give it alone.")
        batch.answer_lines(_detect_line, empty=_verdict(0.0))
        return
    if text is None and sys.stdin.isatty():
        raise click.UsageError("Give the prompt as TEXT, or pipe it in.")
    if text is None or text == "-":
        text = decode(sys.stdin.buffer.read())
    score = pushback_score(text, previous, after_interrupt)
    if as_json:
        output.print_json(_verdict(score))
    else:
        verdict = "pushback" if score >= THRESHOLD else "not pushback"
        output.say(output.Styled(verdict, "bold"), f" (score {score:g}, threshold {THRESHOLD})")


def _detect_line(record: dict[str, Any]) -> dict[str, object]:
    text, previous = record.get("text"), record.get("previous")
    interrupted = record.get("after_interrupt")
    example = 'Write it as {"text": "no", "previous": "Done.", "after_interrupt": false}.'
    if not isinstance(text, str):
        raise SkillbackError('"text" is missing or not a string.', example)
    if not isinstance(previous, str | None):
        raise SkillbackError('"previous" is not a string.', example)
    if interrupted not in (None, True, False):
        raise SkillbackError('"after_interrupt" is not true or false.', example)
    return _verdict(pushback_score(text, previous or "", bool(interrupted)))


def _verdict(score: float) -> dict[str, object]:
    return {"pushback": score >= THRESHOLD, "score": score}
