"""Temporary files and folders beside their targets, which a kill cannot make pile up.

Whoever has one holds a shared lock on its folder. So a run that gets the folder to itself knows
that any which it finds there is abandoned.
"""

from __future__ import annotations

import os
import time

from skillback.common.locks import take_lock

_PREFIX, _ENDING = ".skillback-", ".tmp"
PATTERN = f"{_PREFIX}*{_ENDING}"
_WAIT_SECONDS = 1
_ABANDONED_SECONDS = 3600  # where a folder cannot be locked: Windows, and some network disks


class Temporary:
    """`with Temporary(folder) as path:` gives an unused name. What is left there is removed."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._path = os.path.join(folder, f"{_PREFIX}{os.urandom(4).hex()}{_ENDING}")
        self._descriptor = -1

    def __enter__(self) -> str:
        try:
            self._descriptor = os.open(self._folder, os.O_RDONLY)
            if take_lock(self._descriptor, 0):
                _sweep(self._folder, float("inf"))
            take_lock(self._descriptor, _WAIT_SECONDS, shared=True)
        except OSError:
            _sweep(self._folder, time.time() - _ABANDONED_SECONDS)
        return self._path

    def __exit__(self, *_: object) -> None:
        _remove(self._path, float("inf"))
        if self._descriptor >= 0:
            os.close(self._descriptor)


def sweep(folder: str) -> None:
    """Remove what killed runs left in this folder."""
    with Temporary(folder):
        pass


def _sweep(folder: str, before: float) -> None:
    try:
        names = os.listdir(folder)
    except OSError:
        return
    for name in names:
        if name.startswith(_PREFIX) and name[len(_PREFIX) + 8 :] == _ENDING:
            _remove(os.path.join(folder, name), before)


def _remove(path: str, before: float) -> None:
    try:
        if os.lstat(path).st_mtime >= before:
            return
        if os.path.isdir(path) and not os.path.islink(path):
            from shutil import rmtree

            rmtree(path)
        else:
            os.unlink(path)
    except OSError:
        return  # gone already, or left for the next run
