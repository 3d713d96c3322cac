"""A message's content, which model APIs give as one string or as a list of parts, and its size."""

from typing import Annotated

from msgspec import Meta, Struct

Count = Annotated[int, Meta(ge=0, le=10**10)]
"""Of tokens. One that is out of range is dropped, as is any field that does not fit."""


class Part(Struct, gc=False):
    text: str | None = None


def text_of(content: str | list[Part] | None) -> str:
    if isinstance(content, list):
        return "\n".join(part.text for part in content if part.text)
    return content or ""
