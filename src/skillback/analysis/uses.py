"""One agent's events as uses: where each starts and ends, and what happened in it.

A use runs from its load to the next load or the next prompt. It goes on over a prompt that
answers the agent's question, pushes back, or follows an interrupt or a rejection.
"""

from __future__ import annotations

import os

from msgspec.structs import replace

from skillback.analysis.blame import signature_of
from skillback.analysis.calls import CallWatch
from skillback.analysis.detectors import conversation
from skillback.analysis.errors import Problem, hidden_problem
from skillback.analysis.incidents import Step, Use
from skillback.analysis.kinds import ABOUT_TRIGGERS, Kind
from skillback.analysis.loads import description_lines, load_by_reading, open_use, skill_text
from skillback.analysis.procedures import steps_of
from skillback.analysis.pushback.detect import is_pushback
from skillback.analysis.reads import changed_files, markdown_reads
from skillback.analysis.shell import commands
from skillback.catalog.catalog import Catalog
from skillback.common.digest import digest, words_digest
from skillback.hosts.protocol import Host
from skillback.model.events import (
    OK,
    SHELL,
    Call,
    Load,
    Outcome,
    Prompt,
    Thread,
    Tool,
    Trigger,
    Usage,
    Voice,
)
from skillback.model.facts import (
    Cause,
    Facts,
    ProcedureRow,
    Proof,
    PushbackRow,
    Result,
    SignalRow,
    SpendRow,
)
from skillback.model.skills import Skill

OWN_TEXT = "[skillback]"
_LONGEST_PLAIN_CALL = 400  # a longer one is the agent's own script, and slow to parse
_MAX_SCRIPTS = 200


class UseTracker:
    def __init__(self, thread: Thread, host: Host, catalog: Catalog, facts: Facts) -> None:
        self.thread = thread
        self._host = host
        self._catalog = catalog
        self._facts = facts
        self._calls = CallWatch(facts, catalog.home)
        self._uses: list[Use] = []
        self._latest: dict[str, Use] = {}  # by skill, in the order of their last loads
        self._active: Use | None = None
        self._late = False  # the active use has gone on over a prompt
        self._tokens = 0
        self._prompt = ""
        self._reply = ""
        self._has_acted = False
        self._has_command = False  # a command file may be telling the agent what to do
        # Of this turn:
        self._turn = 0
        self._stopped = False  # the person interrupted it or rejected a call
        self._just_stopped = False
        self._set_aside: Use | None = None  # the agent found no use for it, and took no other
        self._call_count = 0
        self._edited: set[str] = set()  # folders whose SKILL.md was written
        self._scripts: list[Call] = []  # commands that worked with no skill in use
        self._spending: dict[str, SpendRow] = {}

    def reply(self, text: str) -> None:
        self._reply, self._has_acted, self._just_stopped = text, True, False
        use = self._active
        is_fresh = use and use.row.calls <= 1 and use.row.trigger != "user" and not self._late
        if is_fresh and conversation.sets_skill_aside(text):
            self._set_aside = use

    def interrupt(self) -> None:
        self._stopped = self._just_stopped = True
        if self._active:
            self._active.row.interrupted = True

    def usage(self, usage: Usage) -> None:
        row = self._spending.get(usage.model)
        if row is None:
            thread = self.thread
            row = SpendRow(
                usage.id, thread.session, usage.at, thread.cwd, thread.branch, usage.model
            )
            self._spending[usage.model] = row
            self._facts.spending.append(row)
        row.input += usage.input
        row.output += usage.output
        row.cache_read += usage.cache_read
        row.cache_write += usage.cache_write
        fresh = usage.input + usage.output + usage.cache_write
        self._tokens += fresh
        if self._active:
            self._active.row.tokens += fresh

    def prompt(self, prompt: Prompt) -> None:
        if prompt.text.startswith(OWN_TEXT):
            return
        pushes_back = False
        if self._has_acted and prompt.voice is not Voice.COMMAND:
            after_stop = self._just_stopped or prompt.voice is Voice.REJECTION
            pushes_back = is_pushback(prompt.text, self._reply, after_stop)
            self._judge(prompt, pushes_back)
        self._prompt = prompt.text[:4000]
        self._has_command |= prompt.voice is Voice.COMMAND and prompt.text.startswith("/")
        if prompt.voice in (Voice.QUEUED, Voice.REJECTION):
            return
        goes_on = pushes_back or self._stopped or conversation.awaits_an_answer(self._reply)
        self._end_turn()
        if self._active and goes_on and prompt.voice is Voice.TYPED:
            self._active.turn, self._late = self._turn, True
        else:
            self._active = None

    def load(self, load: Load, *, partial: bool = False) -> None:
        use = open_use(load, self.thread, self._host, self._catalog, self._uses, partial=partial)
        earlier = self._active
        is_switch = earlier and earlier.row.skill != use.row.skill and earlier.row.trigger != "user"
        if earlier and is_switch:
            says_so = conversation.changes_skill(self._reply)
            if says_so or conversation.is_a_rival(earlier, use):
                cause, self._set_aside = Cause(Kind.UNCLEAR_ROUTING, use.row.name), None
                proof = Proof.THREE_SESSIONS if says_so else Proof.REVIEW
                self._signal(load.id, load.at, earlier.skill, earlier, cause, proof)
        if self._latest.pop(use.row.skill, None):
            self._calls.finish()  # what follows is a new attempt, and says nothing about the last
        use.turn = self._turn
        self._uses.append(use)
        self._latest[use.row.skill] = use
        self._active, self._late, self._has_acted = use, False, True

    def call(self, call: Call) -> None:
        self._has_acted, self._just_stopped = True, False
        self._call_count += 1
        if call.outcome is not OK:
            self._unsuccessful(call)
            return
        if self._uses:
            self._follow(call, hidden_problem(call) if call.tool is SHELL else None)
        elif call.tool is SHELL and not self._has_command and len(self._scripts) < _MAX_SCRIPTS:
            self._scripts.append(call)
        if ".md" in call.target:
            self._follow_skill_files(call, call.cwd or self.thread.cwd)

    def finish(self) -> None:
        self._end_turn()
        self._calls.finish()
        for use in self._uses:
            use.row.worked = " ".join(sorted(digest(name, length=6) for name in use.worked))
            self._facts.uses.append(use.row)
            if use.row.version:
                self._facts.texts[use.row.version] = use.text.text

    def _unsuccessful(self, call: Call) -> None:
        self._just_stopped = call.outcome is Outcome.REJECTED
        self._stopped |= self._just_stopped
        problem = self._calls.problem_of(call, self.thread, self._active)
        if self._active:
            self._active.troubled |= call.outcome in (Outcome.FAILED, Outcome.REFUSED)
        if self._uses:
            self._follow(call, problem)
        if call.tool is Tool.SKILL and problem and problem.kind is Kind.FAILED_LOAD:
            self._failed_load(call, problem.subject)

    def _follow(self, call: Call, problem: Problem | None) -> None:
        use, thread = self._active, self.thread
        self._calls.follow(Step(call, call.cwd or thread.cwd, self._tokens, problem))
        if use:
            use.row.calls += 1
        if problem:
            loaded = list(self._latest.values())
            self._calls.open_incident(
                thread.session, use, self._late, loaded, self._turn, self._prompt
            )
        elif use and call.tool is SHELL and call.outcome is OK:
            use.worked.update(_programs(call.target))

    def _end_turn(self) -> None:
        if self._scripts and (steps := steps_of(call.target for call in self._scripts)):
            first = self._scripts[0]
            row = ProcedureRow(first.id, self.thread.session, first.at, "\n".join(steps))
            self._facts.procedures.append(row)
        if use := self._set_aside:
            cause, self._set_aside = Cause(Kind.FALSE_TRIGGER), None
            self._signal(f"{use.row.id}~", use.row.at, use.skill, use, cause, Proof.THREE_SESSIONS)
        self._turn += 1
        self._stopped = self._just_stopped = False
        self._reply, self._call_count = "", 0
        self._edited, self._scripts, self._spending = set(), [], {}

    def _judge(self, prompt: Prompt, pushes_back: bool) -> None:
        """What a prompt, and the reply that it follows, say about a skill."""
        use = self._active
        did_the_work = self._call_count or pushes_back
        names = conversation.overlooked_skills(prompt.text, pushes_back) if did_the_work else []
        missed = [skill for skill in self._installed(names) if skill.key not in self._latest]
        for skill in missed[:1]:
            self._signal(
                prompt.id, prompt.at, skill, None, Cause(Kind.TRIGGER_MISS), Proof.TWO_SESSIONS
            )
        rivals = self._installed(conversation.skills_in_question(self._reply))
        if len(rivals) > 1:
            first, second = sorted(rivals, key=lambda skill: skill.name)[:2]
            cause = Cause(Kind.UNCLEAR_ROUTING, second.name)
            self._signal(f"{prompt.id}?", prompt.at, first, None, cause, Proof.THREE_SESSIONS)
        objects = pushes_back or bool(use and conversation.is_unwanted(prompt.text, use))
        if objects:
            latest = self._uses[-1].row.id if self._uses else ""
            thread, words = self.thread, words_digest(prompt.text)
            self._facts.pushbacks.append(
                PushbackRow(
                    prompt.id, thread.session, prompt.at, latest, thread.cwd, bool(use), words
                )
            )
        if use and not use.judged:
            if not missed and (objects or conversation.says_what_was_left(prompt.text)):
                cause = conversation.complaint(prompt.text, use)
                # After a failed call, that failure is the likelier reason.
                proof = Proof.REVIEW if use.troubled else Proof.NOT_CHANCE
                proof = Proof.TWO_SESSIONS if cause.kind == Kind.FALSE_TRIGGER else proof
                self._signal(prompt.id, prompt.at, use.skill, use, cause, proof)
            is_reaction = prompt.voice is Voice.TYPED and not conversation.awaits_an_answer(
                self._reply
            )
            use.judged = pushes_back or is_reaction

    def _installed(self, names: list[str]) -> list[Skill]:
        named = (self._catalog.named(self._host, name, self.thread.cwd) for name in names[:8])
        return [skill for skill in named if skill.folder and skill.is_listed]

    def _failed_load(self, call: Call, command: str) -> None:
        skill = self._catalog.named(self._host, call.target, self.thread.cwd)
        text = skill_text(skill.body)
        for offset in text.mentions(command)[:1]:
            lines = (text.line_at(offset),)
            cause = Cause(Kind.FAILED_LOAD, command, in_text=True, lines=lines, documented=command)
            self._signal(f"{call.id}!", call.at, skill, None, cause, Proof.TWO_SESSIONS)

    def _signal(
        self, record: str, at: float, skill: Skill, use: Use | None, cause: Cause, proof: Proof
    ) -> None:
        use_id, name = (use.row.id, use.row.name) if use else ("", skill.name)
        # Pushback is one matter, however it is worded.
        is_plain = cause.kind in (Kind.INCOMPLETE, Kind.BY_HAND)
        signature = signature_of(Cause(Kind.PUSHBACK) if is_plain else cause)
        if cause.kind in ABOUT_TRIGGERS and (lines := description_lines(skill.text or "")):
            cause = replace(cause, file=os.path.basename(skill.file), lines=lines)
        place = (record, self.thread.session, at, use_id, skill.key, name)
        self._facts.signals.append(
            SignalRow(*place, signature, "", proof, Result.UNRESOLVED, cause)
        )

    def _follow_skill_files(self, call: Call, cwd: str) -> None:
        names_a_skill = "skill.md" in call.target.lower()
        if not names_a_skill and not (self._uses and "skill" in (call.target + cwd).lower()):
            return
        for path in changed_files(call, cwd) if names_a_skill else ():
            if path.lower().endswith("/skill.md"):
                self._forget_reads(path.rpartition("/")[0])
        for read in markdown_reads(call, cwd):
            if load := load_by_reading(read, call, self.thread, self._host, self._catalog):
                last = self._latest.get(self._catalog.at(load.folder).key)
                is_again = last is not None and last.turn == self._turn
                if not is_again and load.folder not in self._edited:
                    self.load(load, partial=read.partial)
                continue
            for use in self._latest.values() if read.text else ():
                name = use.inside(read.path, cwd)
                if name and read.text and name.lower() != "skill.md":
                    use.references[name] = skill_text(read.text, name)

    def _forget_reads(self, folder: str) -> None:
        """A SKILL.md that is read and then edited was being written, unless it was followed."""
        self._edited.add(folder)
        for use in list(self._uses):
            if use.row.trigger != Trigger.READ or use.folder != folder or use.troubled:
                continue
            if use.turn == self._turn or not use.worked:
                self._uses.remove(use)
                self._active = None if self._active is use else self._active
        self._latest = {}
        for use in self._uses:
            self._latest.pop(use.row.skill, None)
            self._latest[use.row.skill] = use


def _programs(script: str) -> list[str]:
    return [ran.program for ran in commands(script)] if len(script) < _LONGEST_PLAIN_CALL else []
