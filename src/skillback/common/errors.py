"""The one kind of error that a user is meant to see."""

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from collections.abc import Callable

    Warn = Callable[[str], None]
    """Where a lower layer reports what it skipped. Only a surface prints."""


class SkillbackError(Exception):
    """An expected failure: `message` names the file and the cause, `way_out` what to do next.

    Each is one line, or a list of lines. So a file's name cannot start one, or move the cursor.
    """

    def __init__(self, message: str | list[str], way_out: str | list[str] = "") -> None:
        super().__init__(message, way_out)
        self.message = _joined(message)
        self.way_out = _joined(way_out)

    def __str__(self) -> str:
        return f"{self.message}\n{self.way_out}" if self.way_out else self.message


def _joined(lines: str | list[str]) -> str:
    from skillback.common.text import printable

    given = [lines] if isinstance(lines, str) else lines
    return "\n".join(printable(line).replace("\n", " ") for line in given)


def reason(error: OSError) -> str:
    """An OS error as the end of a sentence: "permission denied"."""
    text = error.strerror or str(error)
    return text[:1].lower() + text[1:]
