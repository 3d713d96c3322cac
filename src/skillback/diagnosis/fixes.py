"""A finding's fix and whether it helped, as every surface shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillback.common.text import count

if TYPE_CHECKING:
    from skillback.model.findings import Finding


def diff_lines(finding: Finding) -> list[str]:
    """The line at fault and what it should say, each led by `-`, `+` or a space."""
    if finding.location is None:
        return []
    old = finding.location.text
    if finding.replacement is None:
        return [f"  {old.strip()}"]
    indent = len(old) - len(old.lstrip())
    new = [
        line[min(indent, len(line) - len(line.lstrip())) :]
        for line in finding.replacement.split("\n")
    ]
    if new[0] == old[indent:] and len(new) > 1:
        return [f"  {new[0]}", *(f"+ {line}" for line in new[1:] if line)]
    return [f"- {old[indent:]}", *(f"+ {line}" for line in new if line)]


def progress(finding: Finding) -> str:
    """Did the edit help? One sentence, or none for a finding that is simply open."""
    clean, needed = finding.basis.clean_uses, finding.basis.needed_uses
    if finding.status == "fixed":
        return f"Fixed: the {count(clean, 'use')} since were clean."
    if finding.status == "edited":
        since = f"{count(clean, 'clean use')} since" if clean else "no clean use since"
        return f"Edited, and {since}: too few to tell. {needed} clean uses will settle it."
    if finding.status == "dismissed":
        return f"Dismissed. To undo: skillback dismiss --undo {finding.id}"
    if (versions := len({use.version for use in finding.basis.uses if use.version})) > 1:
        return f"It came up in {versions} versions of the skill."
    return ""
