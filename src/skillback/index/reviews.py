"""Agents' findings. No scan can make them again, so no scan removes them."""

from __future__ import annotations

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from skillback.index.database import DamagedIndex, Index, transaction
from skillback.model.reviews import KeptFinding


def reviews(index: Index) -> list[KeptFinding]:
    found: dict[str, KeptFinding] = {}
    query = "SELECT finding, session, review FROM reviews ORDER BY finding, session"
    for finding, session, stored in index.execute(query):
        try:
            review = found.get(finding) or msgspec.json.decode(stored, type=KeptFinding)
        except (TypeError, msgspec.MsgspecError) as error:
            raise DamagedIndex(str(error)) from error
        found.setdefault(finding, review).finding.sessions.append(session)
    return list(found.values())


def save(index: Index, new: Iterable[KeptFinding]) -> None:
    """A later review of one finding replaces the wording, and adds its sessions."""
    with transaction(index):
        for review in new:
            bare = replace(review, finding=replace(review.finding, sessions=[]))
            stored = msgspec.json.encode(bare).decode()
            rows = [(review.id, session, stored) for session in review.finding.sessions]
            index.executemany("INSERT OR REPLACE INTO reviews VALUES (?, ?, ?)", rows)
            index.execute("UPDATE reviews SET review = ? WHERE finding = ?", (stored, review.id))
