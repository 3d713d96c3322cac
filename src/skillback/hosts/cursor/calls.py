"""Cursor's tools, as both its hooks and its transcripts name them. Hooks use this module."""

from __future__ import annotations

from skillback.hosts.dialect import text

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from skillback.hosts.dialect import Payload

SKILL_FOLDERS = (".cursor", ".agents", ".claude", ".codex")

_TOOLS = {
    **dict.fromkeys(("Shell", "Bash", "run_terminal_cmd"), "shell"),
    **dict.fromkeys(("Read", "ReadFile", "read_file"), "read"),
    **dict.fromkeys(("Write", "Edit", "StrReplace", "ApplyPatch", "Delete", "edit_file"), "edit"),
    **dict.fromkeys(("Grep", "Glob", "rg", "SemanticSearch", "LS"), "search"),
    **dict.fromkeys(("WebFetch", "WebSearch"), "fetch"),
    "AskQuestion": "ask",
}


def tool_and_target(name: str, arguments: Payload) -> tuple[str, str]:
    tool = _TOOLS.get(name, "other")
    if tool == "shell":
        return tool, text(arguments, "command")
    return tool, text(arguments, "path", "file_path", "target_file", "filePath", "url")
