"""What a person's or the agent's words say about a skill, where no call failed."""

from __future__ import annotations

import re

from skillback.analysis.incidents import Use
from skillback.analysis.kinds import Kind
from skillback.model.facts import Cause, Line

_MAX_CHARACTERS = 600
_MANUAL = (
    r"\b(?:by hand|manually|yourself|without (?:the|that) (?:script|skill)"
    r"|(?:don't|do not) use (?:the|that) script)"
)
_INCOMPLETE = (
    r"\b(?:you (?:missed|forgot|skipped|left out|only|didn't (?:include|cover|check|update))"
    r"|(?:is|are|still) missing|(?:it|that) (?:only|missed|skipped|left out)|what about the)\b"
)
_UNWANTED = (
    r"\b(?:wrong skill|(?:don't|do not|shouldn't|should not|didn't need to|no need to)"
    r" (?:have )?(?:use|load|run|invoke|need|want)d? (?:the |that |this |a |any )?{skill}"
    r"|why (?:did|are) you (?:us|load|invok)\w+ (?:the |that )?{skill}"
    r"|(?:didn't|did not|never) ask(?:ed)? (?:for|you to (?:use|run)) (?:the |that |a )?{skill}"
    r"|not (?:the|that|this) {skill}|stop using (?:the |that )?{skill})"
)
_OVERLOOKED = re.compile(
    r"\b(?:should(?:'ve| have)? (?:have )?(?:use|used|loaded|been using)"
    r"|why (?:didn't|did|not|aren't)(?: you)?(?: not)? us\w+"
    r"|(?:didn't|did not|forgot to|supposed to) (?:use|load)"
    r"|(?:we|i|you) have an? |there(?:'s| is) an? )"
)
_SKILL_NAME = re.compile(r"[/$`]([a-z][\w:-]+)|([a-z][\w:-]+)`? skill\b|\bskill `?([a-z][\w:-]+)")
_CHANGES_SKILL = re.compile(
    r"\b(?:wrong skill|not the right skill|(?:skill|that) (?:doesn't|does not) (?:apply|fit|cover)"
    r"|(?:better|different|other) skill|skill instead)"
)
_ASKS_WHICH = re.compile(r"\bwhich (?:of (?:these|the|those) )?(?:\w+ )?skills?\b[^.!]*\?")
_COMMON = frozenset(
    "that this with from have what your then them they should would want wrong again instead"
    " always never just only please there their about into when make does didn don't".split()
)


def is_unwanted(text: str, use: Use) -> bool:
    """The person says that the agent should not have loaded this skill."""
    said, name = _plain(text), use.row.name.rpartition(":")[2].lower()
    if use.row.trigger == "user" or ("skill" not in said and name not in said):
        return False
    skill = rf"(?:skill|[/$`]{re.escape(name)}|{re.escape(name)}`? skill)"
    return bool(re.search(_UNWANTED.replace("{skill}", skill), said))


def complaint(text: str, use: Use) -> Cause:
    """Which kind of pushback this is, and the line of the skill that it seems to be about."""
    if is_unwanted(text, use):
        return Cause(Kind.FALSE_TRIGGER)
    said = _plain(text)
    kind = Kind.PUSHBACK
    if re.search(_MANUAL, said):
        kind = Kind.BY_HAND
    elif re.search(_INCOMPLETE, said):
        kind = Kind.INCOMPLETE
    return Cause(kind, lines=_closest_line(said, use))


def overlooked_skills(text: str, is_pushback: bool) -> list[str]:
    """Possible skill names in a prompt that tells the agent it should have used a skill."""
    said = _plain(text)
    if "skill" not in said and "/" not in said and "$" not in said:
        return []
    if not _OVERLOOKED.search(said) and not (is_pushback and re.search(r"\b(?:use|run)\b", said)):
        return []
    if re.search(r"\b(?:don't|do not|never|stop) us", said):
        return []
    return list(dict.fromkeys("".join(groups) for groups in _SKILL_NAME.findall(said)))


def changes_skill(reply: str) -> bool:
    """The agent says that the skill it loaded was not the one for the job."""
    return bool(_CHANGES_SKILL.search(_plain(reply)))


def skills_in_question(reply: str) -> list[str]:
    """Names in a reply that asks which skill to use. They may be no skill's."""
    said = reply[-_MAX_CHARACTERS:].lower()
    if "skill" not in said or not _ASKS_WHICH.search(said):
        return []
    return list(
        dict.fromkeys(
            re.findall(r"[`*]([a-z][\w:-]+)[`*]", said) or re.findall(r"[a-z]\w*[:-][\w:-]+", said)
        )
    )


def awaits_an_answer(reply: str) -> bool:
    """The turn ends in a question or a menu, so the next prompt goes on with the same work."""
    ending = reply.rstrip(" \n*_")[-400:]
    if "?" not in ending and "？" not in ending:
        return False
    if re.search(r"(?i)(?:anything|something) else[^.?]*\?$", ending):
        return False
    is_menu = re.search(r"\n\W*(?:[2-9B-D][.)\]]|\[\w+\])[^\n]*$", ending)
    return ending.endswith(("?", "？")) or bool(is_menu)


def _plain(text: str) -> str:
    return text[:_MAX_CHARACTERS].lower().replace("’", "'")


def _closest_line(said: str, use: Use) -> tuple[Line, ...]:
    own_name = set(re.findall(r"[a-z]+", use.row.name.lower()))
    words = set(re.findall(r"[a-z]{4,}", said)) - _COMMON - own_name
    scored = [
        (len(words.intersection(re.findall(r"[a-z]{4,}", line.lower()))), -index, line)
        for index, line in enumerate(use.text.lines)
        if line.strip() and not line.startswith("#")
    ]
    # In a long skill, one shared word is chance.
    needed = 0 if len(scored) == 1 else 1 if len(scored) < 12 else 3
    score, index, line = max(scored, default=(-1, 0, ""))
    return (Line(-index, line),) if score >= needed else ()
