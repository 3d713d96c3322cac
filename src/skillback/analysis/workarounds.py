"""What the agent did after a failure that made it go away."""

from __future__ import annotations

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from skillback.analysis.error_texts import LOOKS_AROUND, SAYS_A_WORD_IS_OLD
from skillback.analysis.incidents import Incident, Step, Use
from skillback.analysis.kinds import REQUIREMENTS, Kind
from skillback.analysis.matching import matches
from skillback.analysis.shell import Command, base_name
from skillback.common.diffs import likeness
from skillback.model.events import Tool
from skillback.privacy.strict_known import ONE_DASH_FLAGS
from skillback.privacy.strict_prose import is_ordinary

_UNSAFE = re.compile(
    r"(?:^|\s)(?:sudo|doas|--force[\w-]*|--no-verify|--no-check[\w-]*|--no-gpg-sign|--insecure"
    r"|--skip-(?:check|valid|verif|test|hook|ssl|tls|lint|auth)[\w-]*|--ignore-(?:err|cert|eng)[\w-]*"
    r"|--unsafe[\w-]*|--dangerous[\w-]*|--allow-(?:all|root|dirty|insecure|unauth)[\w-]*|--yolo"
    r"|--break-system-packages|--legacy-peer-deps|--privileged|--no-sandbox|--admin|--hard"
    r"|--trusted-host|--(?:no|disable)-(?:valid|verif|auth|ssl|tls|strict)[\w-]*|--bypass[\w-]*"
    r"|--?auto-approve|--accept-data-loss|777|666|a\+rwx|HUSKY=0|SKIP\w*=\S*|UPDATE\w*=\S*"
    r"|--no-(?:lint|test|typecheck)s?|\w*NO_VERIFY=\S*"
    r"|NODE_TLS_REJECT_UNAUTHORIZED=0|\S*(?:sslVerify=false|hooksPath=\S*|KeyChecking=no))(?=[\s=]|$)"
    r"|\|\s*(?:sudo\s+)?(?:ba|z)?sh\b|\|\s*iex\b|\|\|\s*(?:true|:)|sh (?:-c \"\$|<)\((?:curl|wget)"
    r"|\b(?:git|rm|docker|npm|kubectl|helm)\b[^|&;]*\s-(?:r?f|D)\b|\bcurl\b[^|&;]*\s-\w*k\b"
    r"|\bgit commit\b[^|&;]*\s-n\b"
)
_SAFEGUARD = re.compile(r"--(?:dry-?run|strict|check|verify|frozen|locked|read-?only)[\w-]*")
_ONLY_ASKS = frozenset(
    {
        "--help",
        "-help",
        "-h",
        "help",
        "--version",
        "-V",
        "version",
        "--dry-run",
        "--list",
        "--usage",
    }
)
_ONLY_READS = frozenset(
    {"status", "list", "ls", "show", "info", "log", "current", "history"}
    | {"whoami", "view", "get", "describe", "doctor", "config"}
)
_SETS_UP = re.compile(
    r"\b(?:install|add|sync|ci|i|build|generate|init|setup|bootstrap|login|export|source|activate"
    r"|chmod|mkdir|fetch|pull|up|start|unlock|migrate|prepare|configure|download)\b"
)
_LOOKS_UP = re.compile(r"(?i)search|find|list|get|read|query|describe|snapshot|screenshot|wait")
_INSTALLS = ("install", "add", "i")
_PACKAGE = re.compile(r"(?:@[\w-]+/)?[A-Za-z][\w-]{1,30}")
_FOLDER = re.compile(r"[a-z]{1,12}(?:/[a-z]{1,12})?/?")
_STANDARD_WORDS = frozenset(
    {"+x", "requirements.txt", ".env", ".env.example", ".venv/bin/activate", "venv/bin/activate"}
    | {"db", "database", "postgres", "postgresql", "mysql", "mongo", "redis", "docker"}
)
_SURELY_A_FLAG = re.compile(r"--[\w.:-]+|-\w{1,4}|-(?:[A-Z][a-z]+)+")  # the last is PowerShell's
_SWITCH_VALUES = ("0", "1", "true", "false", "utf-8", "utf8", ".", "test", "development", "UTC")
# These repair or overlook what was found, wait for it, or ask another question.
_NO_CORRECTION = re.compile(
    r"-[aAuvw]+|--(?:fix|write|update|ignore|skip|exclude|allow|baseline|severity|threshold|m(?:in|ax)"
    r"|watch|wait|retr|verbose|debug|json|all|include|limit|since).*"
)
_SAME_TASKS = (
    {"build", "compile", "bundle"},
    {"dev", "start", "serve"},
    {"fmt", "format"},
    {"tsc", "types", "typecheck", "type-check", "check-types"},
)
_NEEDED_RESEMBLANCE = 0.5


class Workaround(NamedTuple):
    step: Step
    command: Command
    unsafe: bool


def corrected_call(incident: Incident) -> Workaround | None:
    """The later command that did the failed one's job in other words."""
    failed = incident.problem.command
    if failed is None:
        return None
    scored: list[tuple[float, Step, Command]] = []
    for step, command in incident.working_commands():
        if (score := _resemblance(incident, failed, command)) >= _NEEDED_RESEMBLANCE:
            # The first that works is usually the correction, and later ones are further steps.
            scored.append((score - 0.1 * len(scored), step, command))
    if not scored:
        return None
    _, step, command = max(scored, key=lambda found: found[0])
    added = [word for word in command.words if word.flag and word.text not in failed.texts]
    is_unguarded = not added and any(
        _SAFEGUARD.fullmatch(word.flag) and word.text not in command.texts for word in failed.words
    )
    return Workaround(step, command, is_unguarded or adds_risk(incident, step))


def acts(command: Command) -> bool:
    """Whether it may change something, rather than look or ask."""
    only_looks = command.program in LOOKS_AROUND or command.shape == "git diff"
    only_asks = not _ONLY_ASKS.isdisjoint(command.texts)
    return not only_looks and not only_asks and _ONLY_READS.isdisjoint(command.leading_words)


def only_adds_flags(incident: Incident, fix: Workaround) -> bool:
    """The same call worked once it had a further flag, and nothing was edited in between."""
    failed = incident.problem.command
    between = incident.after[: incident.after.index(fix.step)]
    if failed is None or any(step.call.tool is Tool.EDIT for step in between):
        return False
    added = [word.flag for word in fix.command.words if word.flag and word.text not in failed.texts]
    is_kept = set(failed.texts) <= set(fix.command.texts)
    return is_kept and bool(added) and not any(map(_NO_CORRECTION.fullmatch, added))


def adds_a_subcommand(failed: Command, command: Command) -> bool:
    """As from `ruff --fix` to `ruff check --fix`."""
    old, new = failed.texts[failed.head :], command.texts[command.head :]
    return not failed.leading_words and bool(command.leading_words) and old == new[:1] + new[2:]


def is_recommended(incident: Incident, command: Command) -> bool:
    """The error says to run this."""
    words = re.escape(" ".join(command.texts[:2]))
    advice = rf"(?i)\b(?:use|run|try)(?: \w+)?\W{{1,6}}{words}(?![\w-])"
    return bool(re.search(advice, incident.call.output[:2000]))


def _goes_into_a_folder(incident: Incident, step: Step, command: Command) -> bool:
    """A `cd` to a part of the project, which the failed call lacked."""
    if command.program != "cd" or any(ran.program == "cd" for ran in incident.step.commands):
        return False
    return step.cwd == incident.step.cwd and bool(_FOLDER.fullmatch(command.texts[-1]))


def new_variable(incident: Incident, repeat: Step) -> str:
    """The export of a variable that the same call was given when it worked."""
    failed = incident.problem.command
    for command in repeat.commands:
        if failed and command.program == failed.program:
            for text in command.texts[: command.head]:
                name, equals, value = text.partition("=")
                if equals and name.isidentifier() and name not in incident.call.target:
                    return f"export {text if value in _SWITCH_VALUES else name + '=<value>'}"
    return ""


def preparation(incident: Incident, repeat: Step) -> Workaround | None:
    """The set-up command after which the same call worked."""
    failed, subject = incident.problem.command, incident.problem.subject
    between = incident.after[: incident.after.index(repeat) + 1]
    if failed is None or any(step.call.tool is Tool.EDIT for step in between):
        return None
    others = [
        (step, command)
        for step in between
        if step.worked
        for command in step.commands
        if command.texts[command.head :] != failed.texts[failed.head :]
        if acts(command) or _goes_into_a_folder(incident, step, command)
    ]
    named = [found for found in others if subject and subject in " ".join(found[1].texts)]
    advised = [found for found in others if " ".join(found[1].texts[:2]) in incident.call.output]
    usual = [found for found in others if _SETS_UP.search(" ".join(found[1].texts[:4]))]
    for step, command in (named or advised or usual or (others if len(others) == 1 else []))[-1:]:
        return Workaround(step, command, adds_risk(incident, step))
    return None


def preparing_tool(incident: Incident, repeat: Step) -> str:
    """The one other tool of the same server after which a tool call worked."""
    name = incident.call.name
    if incident.problem.kind is not Kind.OTHER or not name.startswith("mcp__"):
        return ""
    server = name.rpartition("__")[0] + "__"
    between = incident.after[: incident.after.index(repeat)]
    others = {s.call.name for s in between if s.worked and s.call.name.startswith(server)}
    # A search or a list shows the agent what to ask for. The server does not need it.
    others = {other for other in others if not _LOOKS_UP.search(other.removeprefix(server))}
    return others.pop() if len(others) == 1 else ""


def value_free(command: Command, incident: Incident, use: Use) -> str:
    """A command with a placeholder for each value that is not in the skill's text."""
    match = next(iter(matches(use.texts, command)), None)
    can_be_installed = incident.problem.kind in (*REQUIREMENTS, Kind.UNKNOWN_COMMAND)
    subject = incident.problem.subject if can_be_installed else ""
    subcommands = _subcommands(command, incident)
    package = _package(command, incident) if subject else ""
    shown: list[str] = []
    for position, word in enumerate(command.words):
        if match and not word.flag and (told := match.word_for(position)):
            shown.append(told.raw if "\n" not in told.raw else "<value>")
        elif assigned := re.match(r"[A-Za-z_][\w.-]{0,63}=", word.text):
            shown.append(f"{assigned[0]}<value>")
        elif word.flag:
            shown.append(
                flag_alone(word.flag, incident, use.text.text)
                + ("=<value>" if "=" in word.text else "")
            )
        elif position <= command.head:
            in_project = (
                re.fullmatch(r"\.?/?[\w-]+(?:/[\w.-]+){0,3}", word.raw) and word.raw[0] != "/"
            )
            shown.append(word.raw if in_project else base_name(word.text))
        elif word.text in (*subcommands, subject, package, *_STANDARD_WORDS) or has_word(
            use.text.text, word.text
        ):
            shown.append(word.raw)
        elif shown[-1] != "<value>":
            shown.append("<value>")
    return " ".join(shown)


def _package(command: Command, incident: Incident) -> str:
    """What an install command fetches to supply the missing thing, which may have another name."""
    verb = next((at for at, text in enumerate(command.texts[:5]) if text in _INSTALLS), None)
    if verb is None:
        return ""
    names = [text for text in command.texts[verb + 1 :] if _PACKAGE.fullmatch(text)]
    alike = [name for name in names if incident.problem.subject.lower() in name.lower()]
    only = names if len(names) == 1 and names[0] not in incident.prompt else []
    return next(iter(alike or only), "")


def _subcommands(command: Command, incident: Incident) -> list[str]:
    """For a program that we do not know, plain words in a subcommand's place, unless typed."""
    leading = command.leading_words
    if command.shape != command.program:
        is_nested = leading[:1] in (["submodule"], ["lfs"], ["services"])
        return leading if is_nested else command.shape.split()
    if is_recommended(incident, command):
        return [word for word in leading if has_word(incident.call.output, word)]
    plain = (word for word in leading if re.fullmatch(r"[a-z]{1,12}(?:[:-][a-z]{1,12})?", word))
    return [word for word in plain if not has_word(incident.prompt, word)]


def flag_alone(flag: str, incident: Incident, skill_text: str) -> str:
    """After one dash a value may be joined on, as in `-phunter2`, so the flag must be known."""
    if _SURELY_A_FLAG.fullmatch(flag) or flag in ONE_DASH_FLAGS or is_ordinary(flag[1:]):
        return flag
    helps = (step.call.output for step in incident.after if "-help" in step.call.target)
    said = (skill_text, *helps, *([incident.call.output] * (flag not in incident.call.target)))
    return flag if any(has_word(text, flag) for text in said) else "<flag>"


def has_word(text: str, word: str) -> bool:
    return word in text and bool(re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", text))


def adds_risk(incident: Incident, step: Step) -> bool:
    already = {risk.strip() for risk in _UNSAFE.findall(incident.call.target[:2000])}
    return any(risk.strip() not in already for risk in _UNSAFE.findall(step.call.target[:2000]))


def _resemblance(incident: Incident, failed: Command, command: Command) -> float:
    """How likely a command is a corrected form of the failed one. 0 if it cannot be."""
    problem = incident.problem
    old, new = failed.texts, command.texts
    added = [text for text in new if text not in old]
    if old == new or not _ONLY_ASKS.isdisjoint(added):
        return 0
    if problem.kind is Kind.UNKNOWN_FLAG and adds_a_subcommand(failed, command):
        return 1
    # If the word that was objected to is still there, only another way to start it can help.
    is_kept = problem.word is not None and old[problem.word] in new
    is_started_anew = problem.word == failed.head and new[: command.head] != old[: failed.head]
    if is_kept and not is_started_anew and problem.subject in " ".join(new):
        return 0
    if command.program != failed.program:
        return _resemblance_of_other_program(incident, failed, command)
    if problem.kind in (Kind.UNKNOWN_COMMAND, Kind.MISSING_TASK):
        return _resemblance_of_other_subcommand(incident, failed, command)
    suggested = any(has_word(problem.line, text) for text in added)
    if problem.kind is Kind.BAD_USAGE and failed.leading_words and command.leading_words:
        usage = incident.call.output
        was, now = (has_word(usage, ran.leading_words[0]) for ran in (failed, command))
        suggested |= now and not was and command.leading_words[0] not in _ONLY_READS
    is_same_job = command.shape == failed.shape and set(failed.leading_words) <= set(new)
    if not is_same_job and not suggested:
        return 0
    return 0.5 + SequenceMatcher(None, old, new).ratio() / 2 + suggested / 2


def _resemblance_of_other_subcommand(
    incident: Incident, failed: Command, command: Command
) -> float:
    subject = incident.problem.subject
    old = [word.text for word in failed.arguments]
    new = [word.text for word in command.arguments]
    place = old.index(subject) if subject in old else 0
    if new[:place] != old[:place] or len(new) <= place:
        return 0
    spelling = likeness(subject, new[place])
    if new[place] in re.split(r"[-_:.]|(?=[A-Z])", subject):
        spelling = max(spelling, 0.6)  # as `ci` for `ci-local`
    if any({subject, new[place]} <= names for names in _SAME_TASKS):
        spelling = max(spelling, 0.6)
    kept = len(set(old[place + 1 :]) & set(new)) / max(1, len(old[place + 1 :]))
    suggested = has_word(incident.problem.line, new[place]) or bool(
        re.search(
            rf"(?is)(?:did you mean|similar).{{0,80}}{re.escape(new[place])}", incident.call.output
        )
    )
    only_looks = new[place] in _ONLY_READS and subject not in _ONLY_READS
    # A command that the skill also gives is its next step, not this one by another name.
    if (only_looks or incident.is_documented(command)) and not suggested and spelling < 0.6:
        return 0
    # With a large program such as git, the next call is usually just the next step.
    base = 0.25 if failed.shape != failed.program else 0.5
    return base + kept / 3 + suggested / 2 + (spelling / 2 if spelling > 0.5 else 0)


def _resemblance_of_other_program(incident: Incident, failed: Command, command: Command) -> float:
    kinds = (
        Kind.MISSING_PROGRAM,
        Kind.MISSING_MODULE,
        Kind.MISSING_FILE,
        Kind.WRONG_PACKAGE_MANAGER,
    )
    if command.program in LOOKS_AROUND:
        return 0
    is_retired = re.search(SAYS_A_WORD_IS_OLD, incident.problem.line)
    if is_retired and is_recommended(incident, command):
        return 1
    if incident.problem.kind not in kinds:
        return 0
    old = [word.text for word in failed.arguments]
    new = [word.text for word in command.arguments]
    spelling = likeness(failed.program, command.program)
    if failed.is_script:
        folders = {c.words[c.head].text.removesuffix(c.program) for c in (failed, command)}
        beside = command.is_script and len(folders) == 1 and old == new
        return max(spelling if command.is_script and spelling > 0.6 else 0, beside * 0.6)
    same_job = old and (new[-len(old) :] == old or (spelling > 0.7 and old[0] in new))
    return 0.5 + spelling / 2 if same_job else 0
