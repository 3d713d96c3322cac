"""A finding's fix, as every surface shows it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from skillback.analysis.kinds import Kind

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


def is_rewritten(finding: Finding) -> bool:
    """Whether the diff alone says what to do."""
    return finding.replacement is not None and finding.basis.cause.kind != Kind.PLUGIN_HOOK
