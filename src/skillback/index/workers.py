"""Reading transcripts on all cores."""

from __future__ import annotations

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection, wait
from typing import Any

from skillback.common.errors import SkillbackError
from skillback.common.home import Home
from skillback.hosts.protocol import Source
from skillback.index.reading import read_sources
from skillback.index.rows import Reading

_BYTES_PER_WORKER = 8 * 2**20  # less than this is read sooner than a process starts
_BYTES_PER_BATCH = 8 * 2**20
_COST_OF_A_FILE = 40_000  # in bytes of reading
_SAFE_PATH = "PYTHONSAFEPATH"


def read_in_parallel(
    sources: list[Source], home: Home, *, may_spawn: bool
) -> Iterator[list[Reading]]:
    """Batches of readings, in no order.

    Without `fork`, a worker starts by importing the main module again. That is safe for our own
    program but not for a caller's script, so there it takes `may_spawn`.
    """
    can_fork = sys.platform == "linux" and threading.active_count() == 1
    total = sum(map(_cost, sources))
    workers = min(_cores(), len(sources), total // _BYTES_PER_WORKER)
    if workers < 2 or not (can_fork or may_spawn):
        yield from _batches(sources, home)
        return
    # Each system has classes of its own for these.
    context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
    pipes: list[Connection] = []
    processes = []
    try:
        for share in _shares(sources, workers):
            receiver, sender = context.Pipe(duplex=False)
            pipes.append(receiver)
            inherited = list(pipes) if can_fork else []
            process = context.Process(
                target=_work, args=(share, home, sender, inherited), daemon=True
            )
            with _ctrl_c_held(), _safe_imports():
                process.start()
                processes.append(process)
            sender.close()
        while pipes:
            ready = wait(pipes)
            for pipe in [pipe for pipe in pipes if pipe in ready]:
                if (batch := _receive(pipe)) is None:
                    pipes.remove(pipe)
                else:
                    yield batch
    finally:
        for process in processes:
            process.kill()
            process.join()


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker inherits this, so no Ctrl-C reaches it before it has said to ignore them."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _safe_imports() -> Iterator[None]:
    """A spawned worker would look for modules in the current folder, which may be a stranger's."""
    before = os.environ.get(_SAFE_PATH)
    os.environ[_SAFE_PATH] = "1"
    try:
        yield
    finally:
        if before is None:
            os.environ.pop(_SAFE_PATH, None)
        else:
            os.environ[_SAFE_PATH] = before


def _receive(pipe: Connection) -> list[Reading] | None:
    try:
        batch: list[Reading] | None = pipe.recv()
    except (EOFError, OSError) as error:
        raise SkillbackError(
            "a process that was reading transcripts was stopped, perhaps for lack of memory.",
            "What it had read is kept. Run the command again to read the rest.",
        ) from error
    return batch


def _work(sources: list[Source], home: Home, pipe: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    gc.set_threshold(50_000)
    # With no reader left, a worker whose parent was killed ends at its next send.
    for receiver in inherited:
        receiver.close()
    try:
        for batch in _batches(sources, home):
            pipe.send(batch)
        pipe.send(None)
    except BrokenPipeError:
        pass


def _batches(sources: list[Source], home: Home) -> Iterator[list[Reading]]:
    batch: list[Reading] = []
    size = 0
    for reading in read_sources(sources, home):
        batch.append(reading)
        size += _cost(reading.source)
        if size >= _BYTES_PER_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _shares(sources: list[Source], workers: int) -> list[list[Source]]:
    shares: list[list[Source]] = [[] for _ in range(workers)]
    loads = [0] * workers
    for source in sorted(sources, key=_cost, reverse=True):
        lightest = loads.index(min(loads))
        shares[lightest].append(source)
        loads[lightest] += _cost(source)
    return shares


def _cost(source: Source) -> int:
    return source.size * (8 if source.path.endswith(".zst") else 1) + _COST_OF_A_FILE


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
