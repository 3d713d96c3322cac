"""JSON that is too large to decode as it is, made small by cutting the middle out of long texts.

One emoji makes Python hold a text at four bytes a character, and a text is copied several times
on its way. What we look for in an output or a prompt is at its start or its end.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Iterator

LONG_BYTES = 4 * 2**20  # up to here, JSON is decoded whole
PIECE_BYTES = 64 * 2**10

_LONGEST_ESCAPE = 12  # a surrogate pair
_ESCAPE = re.compile(rb"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w)|u\w{4}|.)", re.IGNORECASE)
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


def pieces_of(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES))


def abridged(pieces: Iterable[bytes], limit: int) -> bytes | None:
    """The JSON with at least a piece left of each end of a text, and with no lone surrogate.

    None if that is still over `limit`.
    """
    kept = io.BytesIO()
    inside, held = 0, b""
    for piece in _aligned(pieces):
        # A piece without a quotation mark of its own lies within one text.
        ends_a_text = b'"' in piece and b'"' in piece.replace(b"\\\\", b"").replace(b'\\"', b"")
        inside = 0 if ends_a_text else inside + 1
        if inside > 1:
            held = piece
            continue
        kept.write(mended(held) + mended(piece))
        held = b""
        if kept.tell() > limit:
            return None
    kept.write(mended(held))
    return kept.getvalue()


def _aligned(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut inside no escape and no character, so that any piece may be left out."""
    rest = b""
    for piece in pieces:
        piece = rest + piece
        cut = max(len(piece) - _LONGEST_ESCAPE, 0)
        if b"\\" in piece[max(cut - _LONGEST_ESCAPE, 0) : cut]:
            cut = _start_of_escape(piece, cut)
        for _ in range(3):
            cut -= cut > 0 and piece[cut] & 0xC0 == 0x80
        yield piece[:cut]
        rest = piece[cut:]
    yield rest


def _start_of_escape(piece: bytes, place: int) -> int:
    """Where the escape that holds `place` starts, or `place` if none does."""
    # Whether a backslash starts an escape can be told only from the start of its run.
    start = len(piece[: max(place - _LONGEST_ESCAPE, 0)].rstrip(b"\\"))
    escapes = _ESCAPE.finditer(piece, start)
    after = next((escape for escape in escapes if escape.end() > place), None)
    return min(after.start(), place) if after else place


def mended(piece: bytes) -> bytes:
    """With U+FFFD for each lone surrogate, which neither msgspec nor SQLite takes."""
    if not _SURROGATE.search(piece):
        return piece
    return _ESCAPE.sub(lambda escape: b"\\ufffd" if escape[1] else escape[0], piece)
