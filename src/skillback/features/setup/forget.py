"""Choosing sessions, and erasing them from every place where we keep them."""

from __future__ import annotations

import glob
import os
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from skillback.common.config import snapshot_folder
from skillback.common.errors import SkillbackError
from skillback.common.folders import data_folder, project_root
from skillback.common.text import count
from skillback.diagnosis.diagnose import update_index
from skillback.diagnosis.scope import Scope
from skillback.hosts import journal
from skillback.index import forget, forgotten
from skillback.index.database import Index, with_index
from skillback.index.queries import Key
from skillback.publish import tokens
from skillback.stores import hook_log, queue
from skillback.stores.learning import places
from skillback.stores.learning.folder import Learning
from skillback.stores.pending import markers

if TYPE_CHECKING:
    from skillback.common.errors import Warn
    from skillback.index.scan import Progress

_SHORTEST_PART = 6


class Choice(NamedTuple):
    sessions: dict[Key, str]  # each with its project
    queued: list[Key]
    everything: bool


def choose(scope: Scope, warn: Warn, progress: Progress | None = None) -> Choice:
    """The scope's session or project; with neither, everything.

    It scans first, since a session that the index has not met yet would appear at the next scan.
    """
    update_index(scope, warn, progress=progress, may_spawn=True)
    waiting = queue.projects() if scope.home.is_own else {}

    def known(index: Index) -> dict[Key, str]:
        left = {key: cwd for key, cwd in waiting.items() if not forgotten.is_forgotten(index, *key)}
        indexed = forget.session_projects(index)
        return left | {key: project or left.get(key, "") for key, project in indexed.items()}

    sessions = with_index(scope.index_path, known, warn)
    if scope.session:
        sessions = {key: sessions[key] for key in _named(scope.session, list(sessions))}
    elif scope.project:
        sessions = {key: cwd for key, cwd in sessions.items() if scope.holds_project(cwd)}
        if not sessions:
            raise SkillbackError(
                f"no session that skillback knows ran in {scope.project}.",
                "Give the project's folder as it was then. It need not exist any more.",
            )
    everything = not (scope.session or scope.project)
    return Choice(sessions, [key for key in sessions if key in waiting], everything)


def erase(scope: Scope, choice: Choice, warn: Warn) -> list[str]:
    """Returns a sentence for each thing that still holds traces."""

    def work(index: Index) -> tuple[list[Key], bool]:
        sources = forget.erase(index, choice.sessions, everything=choice.everything)
        return sources, forget.compact(index)

    sources, is_compact = with_index(scope.index_path, work, warn)
    kept = ["The hosts' own transcripts are untouched."]
    if not is_compact:
        kept.append("Another skillback was reading the index. Deleted bytes go when it closes it.")
    damaged = _matching(scope.index_path + ".damaged-")
    if choice.everything:
        _delete(damaged)
    else:
        kept += [f"An index that was set aside is untouched: {path}" for path in damaged]
    # A dashboard may show any home's sessions, and is quick to write again.
    _delete(glob.glob(os.path.join(glob.escape(data_folder()), "dashboard*.html")))
    if scope.home.is_own:
        kept += _erase_own_files(choice, sources)
    return kept


def undo(scope: Scope, warn: Warn) -> None:
    with_index(scope.index_path, forget.undo, warn)


def _named(wanted: str, sessions: list[Key]) -> list[Key]:
    """By the whole id, or by either end of it: tables show the last characters."""
    found = [key for key in sessions if key[1].lower() == wanted.lower()]
    if not found and len(wanted) >= _SHORTEST_PART:
        found = [key for key in sessions if key[1].startswith(wanted) or key[1].endswith(wanted)]
    if len({session for _, session in found}) != 1:
        raise SkillbackError(
            f"{count(len(found), 'session')} that skillback knows fit the id {wanted!r}.",
            "`skillback uses --json` gives the whole ids.",
        )
    return found


def _erase_own_files(choice: Choice, sources: list[Key]) -> list[str]:
    kept = []
    journals = journal.journals_folder()
    _delete(
        [
            os.path.join(journals, host, journal.file_name(key.rpartition("/")[2]))
            for host, key in {*sources, *choice.sessions}
        ]
    )
    _delete([places.session_file(*key) for key in choice.sessions])
    projects = {project_root(cwd) for cwd in choice.sessions.values() if os.path.isdir(cwd)}
    learning = sorted(filter(os.path.isdir, (Learning(root).folder for root in projects)))
    kept += [f"A project's own feedback and proposals are untouched: {path}" for path in learning]
    markers.forget(None if choice.everything else [session for _, session in choice.sessions])
    tokens.void_all()
    if choice.queued:
        queue.mark_processed(choice.queued, "discarded")
        kept.append(
            f"{queue.queue_file()} is append-only, so it still has the id and folder of "
            f"{count(len(choice.queued), 'session')}, now marked as discarded."
        )
    if choice.everything:
        _delete(glob.glob(os.path.join(glob.escape(journals), "*", "*")))
        _delete(_matching(snapshot_folder() + os.sep) + _matching(hook_log.error_file()))
        _delete([os.path.join(data_folder(), "crash.log"), *places.disposable_files()])
        if os.path.isdir(others := os.path.join(data_folder(), "homes")):
            kept.append(f"The indexes of other homes are in {others}. Add --home DIR for those.")
    return kept


def _matching(prefix: str) -> list[str]:
    return sorted(glob.glob(glob.escape(prefix) + "*"))


def _delete(paths: list[str]) -> None:
    for path in paths:
        with suppress(FileNotFoundError):
            os.unlink(path)
