"""Every command and subcommand, by its words."""

import click

from skillback.cli.main import skillback as skillback_group


def _commands(group=skillback_group, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from _commands(command, (*path, name))


COMMANDS = dict(_commands())
