"""Streaming typed records out of a JSONL transcript, however it was damaged or saved."""

from __future__ import annotations

import io
import json
import os
import re
import stat
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import chain, islice
from typing import Any, TypeVar

import msgspec

from skillback.common.clock import parse_instant
from skillback.common.files import decode as decode_text
from skillback.common.files import read_bytes, wide_encoding
from skillback.hosts.protocol import ReadLog

MAX_LINE_BYTES = 48 * 2**20
MAX_DOCUMENT_BYTES = 512 * 2**20
MAX_UNPACKED_BYTES = 16 * 2**30

_BLOCK_BYTES = 512 * 2**10
NOT_DECODED = (ValueError, RecursionError, msgspec.MsgspecError)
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
    return chain.from_iterable(read_batches(path, shape, log))


def read_batches(path: str, shape: type[T], log: ReadLog) -> Iterator[list[T]]:
    """The same records, in runs of up to a block's worth."""
    decoder = _decoder(shape)
    # Counting lines takes a tenth of the time, so only a bad line starts a second pass for that.
    recount = _blocks(path)
    counted = lines_before = 0
    for position, block in enumerate(_blocks(path)):
        try:
            records = decoder.decode_lines(block)
        except NOT_DECODED:
            records, bad_lines = _line_by_line(bytes(block), shape)
            if bad_lines:
                skipped = islice(recount, position - counted)
                lines_before += sum(bytes(earlier).count(b"\n") for earlier in skipped)
                counted = position
                log.bad_lines += [lines_before + number for number in bad_lines]
        log.records += len(records)
        yield records


def decode_leniently(data: str | bytes | msgspec.Raw, shape: type[T]) -> T:
    """JSON as a `shape`. A field that does not fit, or all of them, keeps its default."""
    try:
        return _decoder(shape).decode(data)
    except NOT_DECODED:
        raw = data.encode(errors="replace") if isinstance(data, str) else bytes(data)
        records, _ = _salvage(raw, shape)
        return records[0] if records else shape()


def read_document(path: str, shape: type[T]) -> T:
    """A file that is one JSON object, as a `shape`. Raises OSError."""
    data = read_bytes(path, MAX_DOCUMENT_BYTES)
    try:
        return msgspec.json.decode(data, type=shape)
    except NOT_DECODED:
        records, is_whole = _salvage(decode_text(data).encode(), shape)
    if not records or not is_whole:
        raise OSError(0, "not a whole JSON object")
    return records[0]


def seconds(timestamp: datetime | str | None, fallback: float) -> float:
    """Unix time, or `fallback` for what no clock would have shown. No zone means UTC."""
    when = parse_instant(timestamp) if isinstance(timestamp, str) else timestamp
    if when is None:
        return fallback
    found = (when if when.tzinfo else when.replace(tzinfo=UTC)).timestamp()
    return found if 1e8 < found < 1e11 else fallback


def _decoder(shape: type[T]) -> msgspec.json.Decoder[T]:
    if shape not in _DECODERS:
        _DECODERS[shape] = msgspec.json.Decoder(shape)
    return _DECODERS[shape]


def _blocks(path: str) -> Iterator[bytes | memoryview]:
    """The file as runs of whole lines, which decode faster than single ones."""
    if not stat.S_ISREG(os.stat(path).st_mode):
        os.listdir(path)  # raises, with the reason
        raise OSError(0, "not a regular file")
    with io.FileIO(path) as raw:
        file = io.BufferedReader(_Unpacked(raw) if path.endswith(".zst") else raw)
        if encoding := wide_encoding(file.peek(4)[:4]):
            text = io.TextIOWrapper(file, encoding, "replace")
            yield from _whole_lines(iter(lambda: text.read(_BLOCK_BYTES).encode(), b""))
        else:
            yield from _whole_lines(iter(lambda: file.read(_BLOCK_BYTES), b""))


def _whole_lines(chunks: Iterator[bytes]) -> Iterator[bytes | memoryview]:
    """Only a line that spans two chunks is copied."""
    pieces: list[bytes] = []
    size = 0
    for chunk in chunks:
        start = 0
        if pieces:
            start = chunk.find(b"\n") + 1 or len(chunk)
            size += start
            pieces.append(chunk[:start])
            is_whole = pieces[-1].endswith(b"\n")
            if size > MAX_LINE_BYTES:
                pieces = [b"too long\n" if is_whole else b""]
            if not is_whole:
                continue
            yield _emptied(pieces)
        end = chunk.rfind(b"\n") + 1
        if end > start:
            yield memoryview(chunk)[start:end]
        if size := len(chunk) - end:
            pieces.append(chunk[end:])
    if pieces:
        yield _emptied(pieces)


def _emptied(pieces: list[bytes]) -> bytes:
    """The pieces as one, so that a long line is held once while it is decoded."""
    line = b"".join(pieces)
    pieces.clear()
    return line


def _line_by_line(block: bytes, shape: type[T]) -> tuple[list[T], list[int]]:
    """The records of a block, and the 1-based lines of it that are damaged."""
    records: list[T] = []
    bad_lines: list[int] = []
    for number, line in enumerate(io.BytesIO(block), 1):
        try:
            records.append(_decoder(shape).decode(line))
        except NOT_DECODED:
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
        except NOT_DECODED:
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
