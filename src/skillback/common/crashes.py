"""Keeping a bug's traceback off the screen and in a file."""

import os
import sys
import traceback

from skillback import __version__
from skillback.common.errors import SkillbackError
from skillback.common.files import write_atomic
from skillback.common.folders import data_folder


def log_crash(error: Exception) -> str | None:
    """The log's path, or None if it cannot be written."""
    path = os.path.join(data_folder(), "crash.log")
    details = "".join(traceback.format_exception(error))
    try:
        write_atomic(
            path, f"skillback {__version__}, Python {sys.version}\n{details}", private=True
        )
    except SkillbackError:
        return None
    return path
