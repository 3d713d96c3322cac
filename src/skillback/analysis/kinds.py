"""The kinds of thing that go wrong. These names are stored, and are part of a finding's id."""

from enum import StrEnum


class Kind(StrEnum):
    # The call itself is wrong.
    UNKNOWN_FLAG = "unknown-flag"
    UNKNOWN_COMMAND = "unknown-command"
    BAD_VALUE = "bad-value"
    MISSING_ARGUMENT = "missing-argument"
    BAD_USAGE = "bad-usage"
    SYNTAX = "syntax"
    UNQUOTED_GLOB = "unquoted-glob"
    DEPRECATED = "deprecated"
    UNKNOWN_NAME = "unknown-name"
    MISSING_TASK = "missing-task"
    WRONG_PACKAGE_MANAGER = "wrong-package-manager"
    MISSING_PARAMETER = "missing-parameter"
    UNKNOWN_PARAMETER = "unknown-parameter"
    BAD_PARAMETER = "bad-parameter"

    # Something that it needs is not there.
    MISSING_PROGRAM = "missing-program"
    MISSING_MODULE = "missing-module"
    MISSING_VARIABLE = "missing-variable"
    MISSING_TOOL = "missing-tool"
    MISSING_SKILL = "missing-skill"
    MISSING_AGENT = "missing-agent"
    MISSING_FILE = "missing-file"
    RELATIVE_PATH = "relative-path"
    NOT_EXECUTABLE = "not-executable"
    DEAD_LINK = "dead-link"
    NO_REMOTE = "no-remote"
    NO_UPSTREAM = "no-upstream"
    NO_REPOSITORY = "no-repository"
    NO_BRANCH = "no-branch"
    NOT_LOGGED_IN = "not-logged-in"
    IGNORED_PATH = "ignored-path"

    # It ran, and broke.
    CRASH = "crash"
    PLUGIN_HOOK = "plugin-hook"
    FAILED_LOAD = "failed-load"
    OTHER = "other"

    # Never a skill's fault.
    CHECK = "check"
    PROBE = "probe"
    SLIP = "slip"
    OUTAGE = "outage"

    # No call failed.
    PUSHBACK = "pushback"
    INCOMPLETE = "incomplete"
    BY_HAND = "by-hand"
    FALSE_TRIGGER = "false-trigger"
    TRIGGER_MISS = "trigger-miss"
    UNCLEAR_ROUTING = "unclear-routing"
    PROCEDURE = "procedure"


HARMLESS = frozenset({Kind.CHECK, Kind.PROBE, Kind.SLIP, Kind.OUTAGE})

# The error says that a word of the command is wrong.
WRONG_WORD = frozenset(
    {Kind.UNKNOWN_FLAG, Kind.UNKNOWN_COMMAND, Kind.BAD_VALUE, Kind.DEPRECATED, Kind.MISSING_TASK}
)

# These may be a fact about the machine, so their rate outside the skill matters.
REQUIREMENTS = frozenset(
    {Kind.MISSING_PROGRAM, Kind.MISSING_MODULE, Kind.MISSING_VARIABLE, Kind.MISSING_TOOL}
)
PRECONDITIONS = frozenset(
    {Kind.NO_REMOTE, Kind.NO_UPSTREAM, Kind.NO_REPOSITORY, Kind.NOT_LOGGED_IN, Kind.IGNORED_PATH}
    | {Kind.NO_BRANCH}
)

ABOUT_TRIGGERS = frozenset({Kind.FALSE_TRIGGER, Kind.TRIGGER_MISS, Kind.UNCLEAR_ROUTING})
FROM_CONVERSATION = ABOUT_TRIGGERS | {Kind.PUSHBACK, Kind.INCOMPLETE, Kind.BY_HAND}
