"""What a scan learns from one transcript. Each type is a table of the index, field for column.

These hold facts, not content: no prompt, no tool output, no argument value. Rows with one `id`
are copies of each other. Times are Unix times.
"""

from __future__ import annotations

from enum import IntEnum, StrEnum

from msgspec import Struct


class SessionRow(Struct, gc=False):
    id: str
    project: str  # the first working folder, as recorded
    started: float
    ended: float
    is_main: bool  # not a subagent's part of it


class UseRow(Struct, gc=False):
    id: str
    session: str
    at: float
    skill: str  # the skill's key when it was scanned
    name: str
    folder: str  # as recorded
    project: str
    trigger: str
    subagent: bool
    version: str | None = None
    exact: bool = True  # False if the text may hold what the host filled in
    interrupted: bool = False
    calls: int = 0
    tokens: int = 0  # without cache reads
    worked: str = ""  # digests of the programs that ran without an error, space-separated


class FailureRow(Struct, gc=False):
    """A call that ended in an error, inside a use or not."""

    id: str
    session: str
    at: float
    use: str
    error: str  # a digest of the error and the program; empty if it is harmless


class PushbackRow(Struct, gc=False):
    id: str
    session: str
    at: float
    use: str  # the use in progress, else the session's latest, else empty
    project: str
    in_use: bool
    digest: str  # of the words, to recognise the same pushback when it is also recorded


class SpendRow(Struct, gc=False):
    """One model's tokens in one turn."""

    id: str
    session: str
    at: float
    project: str
    branch: str
    model: str
    input: int = 0
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0


class ProcedureRow(Struct, gc=False):
    """The commands of one turn that had no skill, as call shapes, one a line."""

    id: str
    session: str
    at: float
    steps: str


class Proof(IntEnum):
    """What it takes before a signal is a finding."""

    CONFIRMED = 0  # nothing more: the skill's own line or script failed
    LIKELY = 1  # nothing more: the error names what the skill asks for
    TWO_FAILURES = 2
    TWO_SESSIONS = 3
    THREE_SESSIONS = 4
    NOT_CHANCE = 5  # three sessions, and far more often than people push back anyway
    REVIEW = 6  # it stays a lead


class Result(StrEnum):
    SOLVED = "Solved"
    WORKED_AROUND = "Worked-around"
    UNRESOLVED = "Unresolved"


class Line(Struct, frozen=True, omit_defaults=True):
    """A line of a skill, and what it should say if that is known."""

    index: int  # 0-based, in the body of SKILL.md or in the whole of another file
    text: str
    new: str | None = None


class Cause(Struct, frozen=True, omit_defaults=True):
    """What went wrong, in pieces that `analysis.wording` turns into sentences."""

    kind: str  # see `analysis.kinds`
    subject: str = ""  # the flag, program, file… that the error is about
    shape: str = ""  # the program and its subcommands, or the tool
    in_text: bool = False  # the skill's own line or script is at fault; otherwise it has a gap
    file: str = ""  # another file of the skill than SKILL.md
    lines: tuple[Line, ...] = ()  # the first is the place of the finding
    documented: str = ""  # the command as the skill gives it
    corrected: str = ""  # the command as it should give it
    first: str = ""  # a step after which the same call worked
    unsafe: bool = False  # what worked skips a check or widens permission, so it is left out


class SignalRow(Struct):
    """One thing that went wrong, and the skill that it may be due to."""

    id: str
    session: str
    at: float
    use: str  # empty if the skill did not load
    skill: str
    name: str
    signature: str  # the same for one error on one call shape
    error: str  # as in FailureRow
    proof: Proof
    result: Result
    cause: Cause
    calls: int = 0  # lost to it
    tokens: int = 0
    repeats: int = 0  # how often the same call then failed again, with nothing changed
    departures: int = 0  # other ways that the agent then tried in a row


class Facts(Struct):
    sessions: list[SessionRow] = []
    uses: list[UseRow] = []
    failures: list[FailureRow] = []
    pushbacks: list[PushbackRow] = []
    spending: list[SpendRow] = []
    procedures: list[ProcedureRow] = []
    signals: list[SignalRow] = []
    texts: dict[str, str] = {}  # skill bodies by version, scrubbed
    forks: int = 0  # how many sessions it copies from
