"""Programs that some tests need, beyond Python and make."""

import os
import shutil

import pytest

_IN_CI = os.environ.get("CI", "").lower() in ("true", "1")  # read before a test empties it


def need(*names):
    """The path of the first of these programs. Without one, the test is skipped, or in CI fails."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if _IN_CI else pytest.skip)(f"{names[0]} is not installed")
    return path
