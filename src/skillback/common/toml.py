"""TOML, with a limit on the one thing that makes `tomllib` slow."""

from __future__ import annotations

import re
from typing import Any

_MAX_KEY_PARTS = 100
# Its time and memory grow with the square of a key's parts.
_PART = r"""[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:{_PART}\.){{{_MAX_KEY_PARTS}}}"


def parse_toml(text: str) -> dict[str, Any]:
    """Raises ValueError, with the cause."""
    import tomllib

    try:
        if text.count(".") >= _MAX_KEY_PARTS and re.search(_DEEP_KEY, text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError as error:
        raise ValueError("nested too deeply") from error
    except ValueError as error:
        raise ValueError(f"not valid TOML: {error}") from error
