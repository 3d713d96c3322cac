"""The fields of a Gemini CLI record that we use. The decoder skips all others."""

from __future__ import annotations

from typing import Any

from msgspec import Raw, Struct, field

from skillback.hosts.content import Count


class Response(Struct, gc=False):
    output: str | None = None
    error: str | None = None


class FunctionResponse(Struct, gc=False):
    response: Response | None = None


class Result(Struct, gc=False, rename="camel"):
    function_response: FunctionResponse | None = None


class ToolCall(Struct):
    id: str | None = None
    name: str | None = None
    args: dict[str, Any] | None = None
    status: str | None = None
    timestamp: str | None = None
    result: list[Result] | Result | None = None


class Part(Struct, gc=False):
    text: str | None = None
    thought: bool | None = None


Content = str | Part | list[Part | str] | None


class Tokens(Struct, gc=False):
    input: Count | None = None
    output: Count | None = None
    cached: Count | None = None
    thoughts: Count | None = None
    tool: Count | None = None


class Patch(Struct, gc=False, rename="camel"):
    remove_ids: list[str] | None = None


class Record(Struct, rename="camel"):
    """A header, a message or an edit. An older file is one header that holds all messages."""

    session_id: str | None = None
    project_hash: str | None = None
    start_time: str | None = None
    kind: str | None = None
    messages: list[Raw] | None = None
    # a message
    id: str | None = None
    timestamp: str | None = None
    type: str | None = None
    content: Content = None
    display_content: Content = None
    tool_calls: list[ToolCall] | None = None
    tokens: Tokens | None = None
    model: str | None = None
    # an edit
    update: Record | None = field(default=None, name="$set")
    patch: Patch | None = field(default=None, name="$patch")
    rewind_to: str | None = field(default=None, name="$rewindTo")


def text_of(content: Content) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if isinstance(content, Part):
        return "" if content.thought else content.text or ""
    return content or ""
