"""Where adapt keeps what is not for a project's folder. Every hook may load this module."""

import os
from zlib import crc32

from skillback.common.folders import data_folder


def adapt_folder() -> str:
    return os.path.join(data_folder(), "adapt")


def own_file(kind: str, subject: str, ending: str) -> str:
    """The file for a project or a session, whose path or id may hold any character."""
    data = subject.encode(errors="replace")
    return os.path.join(adapt_folder(), kind, f"{crc32(data):08x}{crc32(data[::-1]):08x}{ending}")
