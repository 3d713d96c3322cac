"""A message's content, which model APIs give as one string or as a list of parts."""

from msgspec import Struct


class Part(Struct, gc=False):
    text: str | None = None


def text_of(content: str | list[Part] | None) -> str:
    if isinstance(content, list):
        return "\n".join(part.text for part in content if part.text)
    return content or ""
