"""Other programs' files that we had to go on without. A host ignores a broken file, and so do we.

They are read deep below the code that can tell the user, so that code collects them from here.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skillback.common.errors import Warn
    from skillback.common.home import Home

Unread = dict[str, str]
"""The cause, by path."""

WAY_OUT = "Fix or restore it, then run the command again."
_FILES_NAMED = 5

_collected: ContextVar[Unread | None] = ContextVar("unread", default=None)


@contextmanager
def collecting_unread() -> Iterator[Unread]:
    token = _collected.set(unread := Unread())
    try:
        yield unread
    finally:
        _collected.reset(token)


def note_unread(path: str, cause: str) -> None:
    if (unread := _collected.get()) is not None:
        unread.setdefault(path, cause)


def unread_message(path: str, cause: str) -> str:
    return f"{path}: {cause}. Skills or their sources may be missing."


def warn_of_unread(unread: Unread, home: Home, warn: Warn) -> None:
    for path, cause in sorted(unread.items())[:_FILES_NAMED]:
        warn(f"{unread_message(home.shorten(path), cause)} {WAY_OUT}")
    if len(unread) > _FILES_NAMED:
        warn(f"and {len(unread) - _FILES_NAMED:,} more; `skillback doctor` lists them.")
