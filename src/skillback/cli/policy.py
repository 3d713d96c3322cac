"""`skillback policy`."""

from __future__ import annotations

import os
import sys

import click

from skillback.cli import options
from skillback.cli.output import Styled, print_json, say, table, warn
from skillback.common.folders import project_root
from skillback.common.home import Home
from skillback.common.text import listing
from skillback.publish.policy import Policy, load_policy
from skillback.publish.policy_file import CLASSES


@click.command("policy")
@click.option("--action", default="", metavar="NAME", help="Resolve this action's gate.")
@click.option(
    "--class", "action_class", default="", metavar="CLASS", help=f"{listing(list(CLASSES), 'or')}."
)
@click.option("--repo-root", type=options.DIR, help="Default: the repository that you are in.")
@options.json_option
def command(action: str, action_class: str, repo_root: str | None, as_json: bool) -> None:
    """Say whether an action may proceed, needs one confirmation, or is asked about each time.

    It reads ~/.agents/policy.yaml, and the repository's .agents/policy.yaml, which can only
    tighten yours. What cannot be read means `ask`. In a pipe it prints JSON.

    \b
    Example:
      skillback policy --action issue-create
    """
    action, action_class = action.strip().lower(), action_class.strip().lower()
    if action_class and action_class not in CLASSES:
        warn(f"the class {action_class!r} is not {listing(list(CLASSES), 'or')}.")
    if repo_root and not os.path.isdir(repo_root):
        warn(f"{repo_root} is not a folder, so no repository's policy was read.")
    policy = load_policy(repo_root or project_root(os.getcwd()), warn)
    resolved = policy.resolve(action, action_class) if action or action_class else None
    if as_json or not sys.stdout.isatty():
        print_json(policy.to_json() | ({"resolved": resolved.to_json()} if resolved else {}))
    elif resolved:
        say(f"{action or action_class}: ", Styled(resolved.gate, "bold"), f" ({resolved.source})")
    else:
        _print_gates(policy)


def _print_gates(policy: Policy) -> None:
    gates = policy.to_json()
    table(("Class or action", "Gate"), [*gates["classes"].items(), *gates["actions"].items()])
    files = [Home().shorten(rules.path) for rules in (policy.user, policy.repo) if rules.exists]
    where = f"From {listing(files)}." if files else "The defaults; there is no .agents/policy.yaml."
    say()
    say(Styled(where, "dim"))
