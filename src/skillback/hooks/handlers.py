"""What runs at each kind of event, in order.

A row is `module:function` and the setting that switches it on (or nothing). The module is
imported only if it runs, and must be light. A handler is `(HookEvent, Config) -> Say | None`.
"""

from skillback.model.hook_event import AFTER_TOOL, PROMPT, SESSION_END, SESSION_START, STOP

JOURNAL = "journal"  # comes before every event of a host that needs one
_ADAPT = ("skillback.hooks.adapt:handle", "adapt.in_session")

HANDLERS: dict[str, tuple[tuple[str, str], ...]] = {
    JOURNAL: (("skillback.hosts.journal:record", "hooks.journal"),),
    SESSION_START: (_ADAPT, ("skillback.hooks.nudge:nudge", "nudge.enabled")),
    PROMPT: (_ADAPT,),
    AFTER_TOOL: (_ADAPT,),
    STOP: (),
    # These also run at each stop on a host that has no event for a session's end.
    SESSION_END: (
        ("skillback.hooks.session_end:queue_session", "hooks.queue"),
        ("skillback.hooks.nudge:note_end", "nudge.enabled"),
        ("skillback.hooks.session_end:start_scan", "hooks.scan"),
        _ADAPT,
    ),
}
