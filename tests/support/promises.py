"""The snapshot of the public surface: one promise a line, in `tests/promises/*.txt`."""

import os
import re
from collections import defaultdict
from pathlib import Path

FOLDER = Path(__file__).parent.parent / "promises"
IS_RECORDING = bool(os.environ.get("RECORD_PROMISES"))  # read before a test clears the environment

_BROKEN = """\
Programs keep working: what a release offered, every later release offers. These lines of {file}
no longer hold:

{lines}

Users' scripts rely on them. Put the old form back, and offer the new one beside it."""
_NEW = """\
These are new to the public surface, and once released they must work for ever:

{lines}

If that is meant, record them in {file} with: make promises"""
_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z")
_OTHER_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")


def promised(name, folder=FOLDER):
    file = folder / f"{name}.txt"
    return set(file.read_text("utf-8").splitlines()) if file.exists() else set()


def keep(name, offered, folder=FOLDER, record=IS_RECORDING):
    """Fail unless exactly what is promised is offered. Recording only ever adds lines."""
    file, before, offered = folder / f"{name}.txt", promised(name, folder), set(offered)
    if gone := before - offered:
        instead = f"\n\nNew, perhaps in their place:\n\n{_listed(offered - before)}"
        message = _BROKEN.format(file=file.name, lines=_listed(gone))
        raise AssertionError(message + instead * bool(offered - before))
    if offered - before and not record:
        raise AssertionError(_NEW.format(file=file.name, lines=_listed(offered - before)))
    if offered - before:
        file.write_bytes("".join(f"{line}\n" for line in sorted(offered)).encode())


def _listed(lines):
    return "\n".join(f"  {line}" for line in sorted(lines))


class Shapes:
    """The fields of JSON values, with their types. Both arguments go by how a path ends.

    `maps` are objects whose keys are data. `kinds` name those that stand in several places.
    """

    def __init__(self, maps=(), kinds=None):
        self._kinds = kinds or {}
        self._maps = tuple(maps)
        self._types = defaultdict(set)
        self._keys = defaultdict(list)

    def add(self, path, value):
        if kind := next((k for k, ends in self._kinds.items() if path.endswith(ends)), None):
            self._types[path].add(kind)
            path = f"{kind} "
        self._types[path].add(_type_of(value))
        if isinstance(value, list):
            for item in value:
                self.add(f"{path}[]", item)
        elif isinstance(value, dict):
            is_map = path.endswith(self._maps)
            self._keys[path].append({"*"} if is_map else set(value))
            for key, item in value.items():
                self.add(f"{path}.{'*' if is_map else key}", item)

    def lines(self):
        absent = {
            f"{path}.{key}"
            for path, objects in self._keys.items()
            for key in set.union(*objects) - set.intersection(*objects)
        }
        return {
            f"{path}: {' or '.join(sorted(types))}{', may be absent' * (path in absent)}"
            for path, types in self._types.items()
        }

    def unseen(self):
        """Fields that were only ever null or empty, so that what they hold is not on record."""
        inside = {re.sub(r"(\[\]|\.[^.\[]+)$", "", path) for path in self._types if path[-1] != " "}
        return sorted(
            path
            for path, types in self._types.items()
            if types == {"null"} or (types & {"list", "object"} and path not in inside)
        )


def _type_of(value):
    if isinstance(value, str):
        if _TIME.fullmatch(value):
            return "time"
        assert not _OTHER_TIME.fullmatch(value), f"{value} is not RFC 3339 in UTC"
        return "string"
    names = {type(None): "null", bool: "boolean", list: "list", dict: "object"}
    return names.get(type(value), "number")
