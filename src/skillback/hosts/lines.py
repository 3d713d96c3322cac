"""Streaming typed records out of a JSONL transcript, however it was damaged or saved."""

from __future__ import annotations

import io
import json
import os
import re
import stat
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

import msgspec

from skillback.common.clock import parse_instant
from skillback.common.files import decode as decode_text
from skillback.common.files import read_bytes, wide_encoding
from skillback.hosts.protocol import ReadLog

MAX_LINE_BYTES = 48 * 2**20
MAX_DOCUMENT_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 16 * 2**30

_BLOCK_BYTES = 96 * 2**10
_NOT_DECODED = (ValueError, RecursionError, msgspec.MsgspecError)
_MAX_REPAIRS = 50
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_RECORD_START = re.compile(r'(?<![:,\[\\ ])\{"')
_PATH_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")

_DECODERS: dict[type, msgspec.json.Decoder[Any]] = {}

T = TypeVar("T")


def read_records(path: str, shape: type[T], log: ReadLog) -> Iterator[T]:
    """Each line as a `shape`, a struct whose fields all have defaults. Raises OSError.

    A last line that is still being written is left for the next read.
    """
    decoder = _decoder(shape)
    # Counting lines takes a tenth of the time, so only a bad line starts a second pass for that.
    recount = _blocks(path)
    counted = lines_before = 0
    for position, block in enumerate(_blocks(path)):
        try:
            records = decoder.decode_lines(block)
        except _NOT_DECODED:
            records, bad_lines = _line_by_line(block, shape)
            if bad_lines:
                skipped = islice(recount, position - counted)
                lines_before += sum(earlier.count(b"\n") for earlier in skipped)
                counted = position
                log.bad_lines += [lines_before + number for number in bad_lines]
        log.records += len(records)
        yield from records


def decode_leniently(data: str | bytes | msgspec.Raw, shape: type[T]) -> T:
    """JSON as a `shape`. A field that does not fit, or all of them, keeps its default."""
    try:
        return _decoder(shape).decode(data)
    except _NOT_DECODED:
        raw = data.encode(errors="replace") if isinstance(data, str) else bytes(data)
        records, _ = _salvage(raw, shape)
        return records[0] if records else shape()


def read_document(path: str, shape: type[T]) -> T:
    """A file that is one JSON object, as a `shape`. Raises OSError."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES)
    try:
        return msgspec.json.decode(data, type=shape)
    except _NOT_DECODED:
        records, is_whole = _salvage(decode_text(data).encode(), shape)
    if not records or not is_whole:
        raise OSError(0, "not a whole JSON object")
    return records[0]


def seconds(timestamp: str | None, fallback: float) -> float:
    when = parse_instant(timestamp) if timestamp else None
    return when.timestamp() if when and 1970 < when.year < 9000 else fallback


def _decoder(shape: type[T]) -> msgspec.json.Decoder[T]:
    if shape not in _DECODERS:
        _DECODERS[shape] = msgspec.json.Decoder(shape)
    return _DECODERS[shape]


def _blocks(path: str) -> Iterator[bytes]:
    """The file as runs of whole lines, which decode faster than single ones."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        os.listdir(path)  # raises, with the reason
        raise OSError(0, "not a regular file")
    with io.FileIO(path) as raw:
        file = io.BufferedReader(_Unpacked(raw) if path.endswith(".zst") else raw)
        if encoding := wide_encoding(file.peek(4)[:4]):
            text = io.TextIOWrapper(file, encoding, "replace")
            while wide_line := text.readline(MAX_LINE_BYTES):
                yield wide_line.encode()
            return
        while block := file.read(_BLOCK_BYTES):
            rest = b"" if block.endswith(b"\n") else file.readline(MAX_LINE_BYTES)
            if len(rest) == MAX_LINE_BYTES and not rest.endswith(b"\n"):
                while rest and not rest.endswith(b"\n"):
                    rest = file.readline(_BLOCK_BYTES)
                block, rest = block[: block.rfind(b"\n") + 1], b"too long\n"
            block += rest
            del rest  # a long line is held once, not twice, while it is decoded
            yield block


def _line_by_line(block: bytes, shape: type[T]) -> tuple[list[T], list[int]]:
    """The records of a block, and the 1-based lines of it that are damaged."""
    records: list[T] = []
    bad_lines: list[int] = []
    for number, line in enumerate(io.BytesIO(block), 1):
        try:
            records.append(_decoder(shape).decode(line))
        except _NOT_DECODED:
            saved, is_whole = _salvage(line, shape)
            records += saved
            if not is_whole and line.endswith(b"\n"):
                bad_lines.append(number)
    return records, bad_lines


class _Unpacked(io.RawIOBase):
    """A zstd file as a stream that fails as other files do, with OSError."""

    def __init__(self, packed: Any) -> None:
        import zstandard

        self._error = zstandard.ZstdError
        self._stream = zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size: int = self._stream.readinto(buffer)
        except self._error as error:
            raise OSError(0, "not valid zstd data") from error
        if not self._stream.tell():
            raise OSError(0, "the zstd data is empty or cut short")
        if self._stream.tell() > MAX_UNPACKED_BYTES:
            raise OSError(0, f"unpacks to more than {MAX_UNPACKED_BYTES // 2**30} GiB")
        return size


def _salvage(line: bytes, shape: type[T]) -> tuple[list[T], bool]:
    """What a rejected line still holds, and whether that is all of it.

    Seen in real files: two records run together, a record cut off by the next, runs of NUL,
    and lone surrogates, which `json` accepts and msgspec does not.
    """
    text = line.decode("utf-8", "replace").replace("\0", "").strip("\ufeff \t\r\n")
    parse = json.JSONDecoder(strict=False).raw_decode
    records: list[T] = []
    position, is_whole = 0, True
    for _ in range(_MAX_REPAIRS):
        if position >= len(text):
            return records, is_whole
        try:
            value, position = parse(text, position)
            if not isinstance(value, dict):
                return records, False
            records.append(_convert(value, shape))
            position = len(text) - len(text[position:].lstrip("\ufeff \t\r"))
        except _NOT_DECODED:
            is_whole = False
            start = _RECORD_START.search(text, position + 1)
            position = start.start() if start else len(text)
    return records, False


def _convert(value: dict[str, Any], shape: type[T]) -> T:
    """Fit a record to its shape, dropping the fields whose type a new host version changed."""
    for _ in range(_MAX_REPAIRS):
        text = _SURROGATE.sub("\ufffd", json.dumps(value, ensure_ascii=False))
        try:
            return msgspec.json.decode(text, type=shape, strict=False)
        except msgspec.ValidationError as error:
            place = str(error).rpartition(" - at `$")[2]
            steps = [key or int(index) for key, index in _PATH_STEP.findall(place)]
            try:
                holder: Any = value
                for step in steps[:-1]:
                    holder = holder[step]
                del holder[steps[-1]]
            except (LookupError, TypeError):
                raise error from None
    raise ValueError("too many fields do not fit")
