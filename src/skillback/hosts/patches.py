"""The `apply_patch` format, which several hosts offer to OpenAI's models."""

import re

_FILE = re.compile(r"\*\*\* (?:Update|Add|Delete) File: (.{1,1000}?)(?:\n|\\n)")


def patched_files(patch: str) -> str:
    """The paths that a patch changes, one to a line. The patch may be a string in a script."""
    return "\n".join(_FILE.findall(patch))
