"""The hosts and projects that a page can be filtered by."""

from __future__ import annotations

import os
import re
from collections import Counter

from skillback.common.folders import project_root
from skillback.dashboard.data import NOWHERE, Place
from skillback.diagnosis.diagnose import Diagnosis
from skillback.diagnosis.summary import host_label

_WORKTREE = re.compile(r"(?<=[^~])[/\\]\.claude[/\\]worktrees[/\\].*")


class Nowhere:
    """For a strict page, whose counts are not split by host or project."""

    def of(self, host_name: str, folder: str) -> Place:
        return Place()


class Places(Nowhere):
    """A project is a repository, whichever of its folders a session ran in."""

    def __init__(self, diagnosis: Diagnosis) -> None:
        self._home = diagnosis.scope.home
        sessions = diagnosis.history.sessions
        self._hosts = [name for name, _ in Counter(name for name, _ in sessions).most_common()]
        self._by_folder: dict[str, int] = {}
        self.projects: list[str] = []
        for folder, _ in Counter(row.project for row in sessions.values()).most_common():
            self.project(folder)

    @property
    def hosts(self) -> list[str]:
        return list(map(host_label, self._hosts))

    def of(self, host_name: str, folder: str) -> Place:
        return Place(self.host(host_name), self.project(folder))

    def host(self, name: str) -> int:
        return self._hosts.index(name) if name in self._hosts else NOWHERE

    def project(self, folder: str) -> int:
        if folder not in self._by_folder:
            name = folder and self._name(folder)
            if name and name not in self.projects:
                self.projects.append(name)
            self._by_folder[folder] = self.projects.index(name) if name else NOWHERE
        return self._by_folder[folder]

    def _name(self, recorded: str) -> str:
        folder = self._home.locate(recorded)
        if os.path.isabs(folder) and os.path.isdir(folder):
            folder = os.path.realpath(project_root(folder))
        return _WORKTREE.sub("", self._home.shorten(folder))
