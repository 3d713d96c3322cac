"""Reading a SQLite file without writing to it or beside it."""

from __future__ import annotations

import os
import sqlite3
import struct
from pathlib import Path


def connect_traceless(path: str, timeout: float) -> sqlite3.Connection:
    path = os.path.realpath(path)
    options = _traceless_options(path)
    address = f"{Path(path).as_uri()}?mode=ro&{options}"
    database = sqlite3.connect(address, timeout=timeout, isolation_level=None, uri=True)
    if options.startswith("vfs"):
        database.execute("PRAGMA locking_mode = EXCLUSIVE")
    return database


def _traceless_options(path: str) -> str:
    """With `mode=ro` alone, SQLite creates `-wal` and `-shm` files, and fails if it cannot."""
    if os.path.exists(path + "-wal"):
        if os.path.exists(path + "-shm"):  # in use, or left by a crash
            return "readonly_shm=1"
        if _log_has_commit(path + "-wal"):  # a copy: index the log in memory, without locks
            return "vfs=win32-none" if os.name == "nt" else "vfs=unix-none"
    return "immutable=1"


def _log_has_commit(path: str) -> bool:
    """Whether a write-ahead log starts with a whole transaction (sqlite.org/fileformat2.html).

    A connection without locks would delete a log that has none when it closes.
    """
    with open(path, "rb") as log:
        header = log.read(32)
        if len(header) < 32 or header[:4] not in (b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83"):
            return False
        order, page_size = "<>"[header[3] & 1], int.from_bytes(header[8:12])
        total = _checksum(header[:24], order, (0, 0))
        if struct.pack(">II", *total) != header[24:] or page_size not in [
            2**n for n in range(9, 17)
        ]:
            return False
        while len(frame := log.read(24 + page_size)) == 24 + page_size:
            total = _checksum(frame[:8] + frame[24:], order, total)
            if frame[8:24] != header[16:24] + struct.pack(">II", *total):
                return False
            if any(frame[4:8]):
                return True
    return False


def _checksum(data: bytes, order: str, start: tuple[int, int]) -> tuple[int, int]:
    first, second = start
    for even, odd in struct.iter_unpack(f"{order}II", data):
        first = (first + even + second) & 0xFFFFFFFF
        second = (second + odd + first) & 0xFFFFFFFF
    return first, second
