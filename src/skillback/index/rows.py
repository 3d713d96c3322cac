"""Facts as table rows, and back."""

from __future__ import annotations

from typing import Any

import msgspec
from msgspec import Struct

from skillback.common.jsonl import compact
from skillback.common.text import encodable
from skillback.hosts.protocol import Source
from skillback.model import facts

TABLES: dict[str, type[Struct]] = {
    "sessions": facts.SessionRow,
    "uses": facts.UseRow,
    "failures": facts.FailureRow,
    "pushbacks": facts.PushbackRow,
    "spending": facts.SpendRow,
    "procedures": facts.ProcedureRow,
    "signals": facts.SignalRow,
}


class Reading(Struct, kw_only=True):
    """One source as a worker read it."""

    source: Source
    complete: bool
    recognised: bool
    problem: str
    forks: int
    created: float
    ended: float
    rows: dict[str, list[tuple[Any, ...]]]
    texts: dict[str, str]


def to_row(fact: Struct) -> tuple[Any, ...]:
    if isinstance(fact, facts.SignalRow):
        try:
            cause = msgspec.json.encode(fact.cause).decode()
        except UnicodeEncodeError:  # it names a file whose name is no text
            cause = encodable(compact(msgspec.to_builtins(fact.cause)))
        fact = msgspec.structs.replace(
            fact, cause=cause, proof=int(fact.proof), result=str(fact.result)
        )
    return msgspec.structs.astuple(fact)
