"""What a detector is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from skillback.analysis.errors import Problem, gave_a_verdict, is_check
from skillback.analysis.kinds import Kind
from skillback.analysis.matching import Match, matches
from skillback.analysis.reads import changed_files, resolve
from skillback.analysis.shell import Command, base_name, commands
from skillback.analysis.skill_text import SkillText
from skillback.model.events import Call, Outcome, Tool
from skillback.model.facts import Cause, Proof, UseRow
from skillback.model.skills import Skill


@dataclass(eq=False)
class Use:
    """A use while its transcript is being read."""

    row: UseRow
    skill: Skill
    folder: str  # as recorded, with forward slashes
    text: SkillText
    turn: int  # the last turn that belongs to it
    references: dict[str, SkillText] = field(default_factory=dict)  # its other files, once read
    worked: set[str] = field(default_factory=set)
    troubled: bool = False  # a call failed or was refused
    judged: bool = False  # the person has reacted to it

    @property
    def texts(self) -> list[SkillText]:
        return [self.text, *self.references.values()]

    def inside(self, path: str, cwd: str) -> str | None:
        """A path relative to the skill's folder, if it is in there."""
        if not self.folder:
            return None
        full = resolve(path, cwd)
        if full.startswith(self.folder + "/"):
            return full[len(self.folder) + 1 :]
        # The same folder by another road: `~`, a link, or Git Bash's spelling of a drive.
        _, found, rest = full.partition("/" + "/".join(self.folder.split("/")[-2:]) + "/")
        return rest if found else None

    def first_mention(self, word: str) -> tuple[SkillText, int] | None:
        return next(((text, at) for text in self.texts for at in text.mentions(word)), None)


class Step(Struct, frozen=True, gc=False):
    call: Call
    cwd: str
    tokens: int  # spent in the thread so far
    problem: Problem | None

    @property
    def worked(self) -> bool:
        return self.call.outcome is Outcome.OK and self.problem is None

    @property
    def commands(self) -> tuple[Command, ...]:
        return commands(self.call.target) if self.call.tool is Tool.SHELL else ()


@dataclass
class Incident:
    """A call that went wrong, with the calls around it."""

    step: Step
    problem: Problem
    before: list[Step]
    owner: Use | None  # the use in progress
    late: bool  # a prompt has come between the owner's load and this call
    suspects: list[Use]  # every skill in the agent's context, the latest first
    current: frozenset[str]  # the ids of those that belong to this turn
    prompt: str  # what the person last typed
    is_missing: Callable[[str], bool]  # whether a recorded path is known not to exist
    after: list[Step] = field(default_factory=list)

    @property
    def call(self) -> Call:
        return self.step.call

    def matches(self, use: Use) -> list[Match]:
        return matches(use.texts, self.problem.command) if self.problem.command else []

    def working_commands(self) -> Iterator[tuple[Step, Command]]:
        """The commands that then ran without an error, or were checks and gave their verdict."""
        for step in self.after:
            if step.worked:
                yield from ((step, command) for command in step.commands if not command.guarded)
            elif step.problem and step.problem.kind is Kind.CHECK and gave_a_verdict(step.call):
                yield from ((step, command) for command in filter(is_check, step.commands))

    def is_being_written(self, use: Use) -> bool:
        """The file that broke is one of the skill's that the agent has only just changed."""
        said = self.call.target + self.call.output
        edits = (step for step in self.before if step.call.tool is Tool.EDIT and step.worked)
        paths = (path for step in edits for path in changed_files(step.call, step.cwd))
        return any(use.inside(path, "") and base_name(path) in said for path in paths)

    def is_documented(self, command: Command) -> bool:
        """Whether a skill in the agent's context gives this very command."""
        found = (match for use in self.suspects for match in matches(use.texts, command))
        return any(match.is_complete and match.documented.arguments for match in found)

    def was_about_the_project(self, use: Use) -> bool:
        """The agent answered by changing the project's files, and then made the same call."""
        repeat = self.repeat_that_worked()
        if repeat is None and self.problem.kind is Kind.OTHER:
            repeat = next((s for s in self.after if s.call.target == self.call.target), None)
        between = self.after[: self.after.index(repeat)] if repeat else []
        paths = [path for step in between for path in changed_files(step.call, step.cwd)]
        return bool(paths) and not any(use.inside(path, "") for path in paths)

    def repeat_that_worked(self) -> Step | None:
        """The same call, once it worked."""
        failed = self.problem.command
        if failed is None:
            same = (self.call.name, self.call.target)
            found = (s for s in self.after if s.worked and (s.call.name, s.call.target) == same)
            return next(found, None)
        words = _without_variables(failed)
        runs = self.working_commands()
        return next((step for step, ran in runs if _without_variables(ran) == words), None)


def _without_variables(command: Command) -> list[str]:
    texts = command.texts
    return [text for text in texts[: command.head] if "=" not in text] + texts[command.head :]


class Evidence(NamedTuple):
    cause: Cause
    proof: Proof
    fix: Step | None = None  # the call that then worked


Detector = Callable[[Incident, Use], Evidence | None]
