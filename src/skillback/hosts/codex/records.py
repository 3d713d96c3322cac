"""The fields of a Codex record that we use. The decoder skips all others."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from skillback.hosts.content import Count, Part


class Tokens(Struct, gc=False):
    input_tokens: Count | None = None
    cached_input_tokens: Count | None = None
    cache_write_input_tokens: Count | None = None
    output_tokens: Count | None = None


class TokenTotals(Struct, gc=False):
    total_token_usage: Tokens | None = None
    last_token_usage: Tokens | None = None


class Git(Struct, gc=False):
    branch: str | None = None


class Item(Struct):
    type: str | None = None
    id: str | None = None
    content: list[Part] | None = None
    command: list[str] | str | None = None
    cwd: str | None = None
    source: str | None = None
    status: str | None = None
    aggregated_output: str | None = None
    exit_code: int | None = None
    changes: dict[str, Any] | None = None
    server: str | None = None
    tool: str | None = None
    arguments: Any = None
    error: Any = None


class Payload(Struct):
    type: str | None = None
    id: str | None = None
    # session_meta and turn_context
    session_id: str | None = None
    parent_thread_id: str | None = None
    subagent_history_start_ordinal: int | None = None
    source: Any = None
    cwd: str | None = None
    git: Git | None = None
    model: str | None = None
    turn_id: str | None = None
    # response_item
    role: str | None = None
    content: list[Part] | str | None = None
    name: str | None = None
    call_id: str | None = None
    arguments: Any = None
    action: Any = None
    input: str | None = None
    output: Any = None
    # event_msg and token_usage_record
    message: str | None = None
    reason: str | None = None
    item: Item | None = None
    info: TokenTotals | None = None
    usage: Tokens | None = None
    response_id: str | None = None


class Record(Struct):
    type: str | None = None
    timestamp: str | None = None
    ordinal: int | None = None
    payload: Payload | None = None
