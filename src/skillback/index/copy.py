"""A throwaway copy of the index, for a run that promises to write nothing."""

from __future__ import annotations

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from tempfile import TemporaryDirectory

from skillback.index.forgotten import marks_file


@contextmanager
def index_copy(path: str) -> Iterator[str]:
    with TemporaryDirectory(prefix="skillback-", ignore_cleanup_errors=True) as folder:
        copy = os.path.join(folder, "index.db")
        if os.path.isfile(path):
            # The copy of a damaged index stays empty, and a scan fills it.
            with (
                suppress(sqlite3.DatabaseError),
                closing(sqlite3.connect(path)) as source,
                closing(sqlite3.connect(copy)) as target,
            ):
                source.backup(target)
        with suppress(FileNotFoundError):
            shutil.copyfile(marks_file(path), marks_file(copy))
        yield copy
