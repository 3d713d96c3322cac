"""`NamedTuple` for modules that hooks load. Importing `typing` costs a third of Python's start."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NamedTuple as NamedTuple
else:
    from collections import namedtuple

    class _Fields(type):
        """Reads the annotations as text: the module needs `from __future__ import annotations`."""

        def __new__(cls, name, bases, body):
            if not bases:
                return super().__new__(cls, name, bases, body)
            fields = list(body["__annotations__"])
            base = namedtuple(name, fields, defaults=[body.pop(f) for f in fields if f in body])
            return type(name, (base,), {**body, "__slots__": ()})

    class NamedTuple(metaclass=_Fields):
        pass
