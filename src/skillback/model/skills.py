"""A skill as it is on disk."""

from __future__ import annotations

from msgspec import Struct


class Skill(Struct, kw_only=True):
    key: str  # its identity: two skills with one name have different keys
    name: str
    folder: str = ""  # with links followed; empty for a command file or a built-in
    file: str = ""  # where its text is, or was
    text: str | None = None  # None if the file is not there
    body: str = ""  # the text without front matter and outer blank lines
    body_line: int = 0  # the 1-based line of the file on which the body starts
    description: str = ""
    fields: dict[str, object] = {}  # the front matter
    problem: str = ""  # what is wrong with the front matter
    scope: str = ""  # user, project or plugin; empty if no host's root holds it
    plugin: str = ""
    project: str = ""
    names: dict[str, str] = {}  # what each host that has it installed calls it

    @property
    def is_listed(self) -> bool:
        """Whether hosts show its description to the model in every session."""
        return str(self.fields.get("disable-model-invocation")).lower() != "true"
