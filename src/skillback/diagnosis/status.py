"""Whether a finding is still open, or was edited, or counts as fixed."""

from __future__ import annotations

import os
from typing import NamedTuple

from skillback.analysis import verdicts
from skillback.common.digest import digest
from skillback.diagnosis import placing
from skillback.diagnosis.history import History
from skillback.index.queries import Key
from skillback.model.facts import Cause, Proof, SignalRow
from skillback.model.findings import Status, Use
from skillback.model.skills import Skill


class Progress(NamedTuple):
    status: Status
    failing_uses: int
    clean_uses: int
    needed_uses: int


def progress_of(
    history: History,
    skill: Skill,
    cause: Cause,
    signals: list[SignalRow],
    uses: list[Use],
    disk: placing.OnDisk | None,
    failed_anew: set[Key],
) -> Progress:
    """Whether it was edited since it last failed, and how the uses after that went."""
    all_uses = history.uses_of(skill)
    last = max([signals[-1].at, *(use.started_at.timestamp() for use in uses[-1:])])
    version = uses[-1].version if uses else None
    failing = history.texts.get(version or "")
    later = [use for use in all_uses if use.started_at.timestamp() > last]
    earlier = all_uses[: len(all_uses) - len(later)]
    program = digest(cause.shape.partition(" ")[0], length=6)
    # A use in which the same call went wrong in a new way is not a clean one.
    later = [use for use in later if (use.host, use.id) not in failed_anew]
    ran_well = [use for use in later if program in use.worked and not use.failed_calls]
    texts = {use.version: history.texts.get(use.version or "") for use in later}
    mended = {
        version
        for version, text in texts.items()
        if text is not None and not cause.file and placing.is_dealt_with(cause, failing, text)
    }
    if disk:
        edited = placing.is_dealt_with(cause, failing, disk.text)
        clean = [use for use in later if use.version in mended]
        if edited and not clean:
            # A reference file has no versions, and nor has a text that differs at every use.
            since = os.path.getmtime(disk.path)
            unversioned = (use for use in later if cause.file or use.version is None)
            clean = [use for use in unversioned if use.started_at.timestamp() > since]
            clean = max(clean, ran_well if cause.file else [], key=len)
    else:
        edited = bool(later) and later[-1].version in mended
        clean = [use for use in later if use.version in mended]
    failing_uses = len(all_uses) - len(clean) * edited
    if not edited:
        # The text is as it was, so only a use that ran the same program shows anything.
        edited = placing.files_changed(skill, cause, last) or (
            signals[-1].proof <= Proof.LIKELY and placing.is_now_shipped(skill, cause)
        )
        may_heal = cause.in_text and not any(line.new is not None for line in cause.lines)
        # A gap may also have been closed far from its step, in words that we cannot recognise.
        reworded = [use for use in ran_well if use.version not in (None, version)]
        clean = ran_well if may_heal else [] if cause.in_text else reworded
    needed = verdicts.clean_uses_needed(
        sum(use.version == version for use in uses),
        sum(use.version == version for use in earlier),
        edited=edited,
    )
    status: Status = "fixed" if len(clean) >= needed else "edited" if edited else "open"
    return Progress(status, max(failing_uses, len(uses)), len(clean), needed)
