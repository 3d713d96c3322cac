"""What a shell offers at the Tab key. It never scans, writes or prints an error."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress

import click
from click.shell_completion import (
    BashComplete,
    CompletionItem,
    FishComplete,
    ShellComplete,
    ZshComplete,
)

from skillback.cli.output import exact
from skillback.cli.registry import COMPLETION_VARIABLE
from skillback.hosts.registry import PACKAGES

_WORDS = {"host": tuple(PACKAGES), "when": ("12h", "7d", "2w", "30d", "all")}
# bash puts a word on the command line unquoted, and a cloned repository chooses its skills' names.
_NEEDS_NO_QUOTES = re.compile(r"\w[\w.:@+-]*")


class _Bash(BashComplete):
    """bash cuts `plugin:skill` and `--host=codex` into three words, and replaces only the last."""

    def get_completions(self, args: list[str], incomplete: str) -> list[CompletionItem]:
        words: list[str] = []
        for word in [*args, incomplete]:
            if words and (word in (":", "=") or (word and words[-1].endswith((":", "=")))):
                words[-1] += word
            else:
                words.append(word)
        items = super().get_completions(words[:-1], words[-1])
        if words[-1] != incomplete:
            kept = len(words[-1].rpartition("=")[2].rpartition(":")[0] + ":") * (":" in words[-1])
            items = [CompletionItem(item.value[kept:], item.type) for item in items]
        return items


_SHELLS: dict[str, type[ShellComplete]] = {"bash": _Bash, "zsh": ZshComplete, "fish": FishComplete}


def script(shell: str, program: click.Command) -> str:
    return _completer(shell, program).source()


def answer(request: str, program: click.Command) -> None:
    """Answer the script, whose request reads like `bash_complete`."""
    with suppress(Exception):
        completer = _completer(request.removesuffix("_complete"), program)
        exact(completer.complete().encode() + b"\n")


def values(kind: str, ctx: click.Context, typed: str) -> list[CompletionItem]:
    if kind in ("file", "dir"):
        return [CompletionItem(typed, type=kind)]
    words = sorted(_skill_names(ctx)) if kind == "skill" else _WORDS[kind]
    return [
        CompletionItem(word)
        for word in words
        if word.startswith(typed) and _NEEDS_NO_QUOTES.fullmatch(word)
    ]


def _completer(shell: str, program: click.Command) -> ShellComplete:
    return _SHELLS[shell](program, {}, "skillback", COMPLETION_VARIABLE)


def _skill_names(ctx: click.Context) -> Iterable[str]:
    if ctx.params.get("demo"):
        from skillback.features.demo.skills import UNUSED, USED

        return {*map(os.path.basename, USED), *UNUSED}
    from skillback.common.home import Home
    from skillback.features.report.names import skill_names

    return skill_names(Home(ctx.params.get("home")), os.getcwd())
