"""skillback: the feedback loop for agent skills.

The names in `__all__` are the public API. Every other module is private and may change.
"""

__version__ = "0.1.0"

__all__ = [
    "Finding",
    "Report",
    "SkillDetails",
    "SkillbackError",
    "SkillbackWarning",
    "Use",
    "report",
    "scan",
    "scrub_text",
    "show",
    "uses",
]

TYPE_CHECKING = False  # spares a hook the import of `typing`
if TYPE_CHECKING:
    from skillback.api import (
        Finding,
        Report,
        SkillbackError,
        SkillbackWarning,
        SkillDetails,
        Use,
        report,
        scan,
        scrub_text,
        show,
        uses,
    )
else:

    def __getattr__(name: str) -> object:
        """Every hook imports this package, so the API loads on first use."""
        if name not in __all__:
            raise AttributeError(f"module 'skillback' has no attribute {name!r}")
        from importlib import import_module

        return getattr(import_module("skillback.api"), name)
