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
_LEFT_UNDONE = re.compile(
    r"(?:^|[.,!;] |\b(?:but|and) )(?:you|it|that|this|the skill) (?:missed|forgot|skipped|left out"
    r"|only (?:did|(?:scann|check|cover|handl|updat|convert|process|migrat|review|fix)ed)"
    r"|did(?:n't| not) (?:include|cover|check|scan|handle))\b"
)
_INCOMPLETE = (
    r"\b(?:(?:you|it|that) (?:missed|forgot|skipped|left out|only|didn't (?:include|cover|update))"
    r"|(?:is|are|was|were|still) (?:missing|skipped|left out)|what about the)\b"
)
_DOES_NOT_APPLY = (
    r"{skill}`? (?:is(?:n't| not) (?:really )?(?:relevant|applicable)|is irrelevant"
    r"|does(?:n't| not) (?:really )?apply)"
)
_UNWANTED = (
    r"\b(?:wrong skill|(?:don't|do not|shouldn't|should not|didn't need to|no need to)"
    r" (?:have )?(?:use|load|run|invoke|need|want)d? (?:the |that |this |a |any )?{skill}"
    r"|why (?:did|are) you (?:us|load|invok)\w+ (?:the |that )?{skill}"
    r"|(?:didn't|did not|never) ask(?:ed)? (?:for|you to (?:use|run)) (?:the |that |a )?{skill}"
    r"|not (?:the|that|this) {skill}|stop using (?:the |that )?{skill}"
    rf"|nothing to do with (?:the |that )?{{skill}}|{_DOES_NOT_APPLY})"
)
_OVERLOOKED = re.compile(
    r"\b(?:should(?:'ve| have)? (?:have )?(?:use|used|loaded|been using)"
    r"|why (?:didn't|did|not|aren't)(?: you)?(?: not)? us\w+"
    r"|(?:didn't|did not|forgot to|supposed to) (?:use|load)"
    r"|(?:we|i|you) have an? |there(?:'s| is) an? )"
    r"|^(?:please |just )?use (?:the |my |our )?\S+ (?:skill )?(?:for (?:this|that)\W*$|instead\b)"
)
_SKILL_NAME = re.compile(r"[/$`]([a-z][\w:-]+)|([a-z][\w:-]+)`? skill\b|\bskill `?([a-z][\w:-]+)")
_CHANGES_SKILL = re.compile(
    r"\b(?:wrong skill|(?:not|n't) the right (?:skill|one)|(?:better|different|other) skill"
    r"|(?:skill|that|this one) (?:doesn't|does not) (?:apply|fit|cover|handle)|skill instead)"
)
_ASKS_WHICH = re.compile(r"\bwhich (?:of (?:these|the|those) )?(?:\w+ )?skills?\b[^.!]*\?")
_COMMON = frozenset(
    "that this with from have what your then them they should would want wrong again instead"
    " always never just only please there their about into when make does didn don't"
    " the and for use any are user skill".split()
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
    elif re.search(_INCOMPLETE, said) or _LEFT_UNDONE.search(said):
        kind = Kind.INCOMPLETE
    return Cause(kind, lines=_closest_line(said, use))


def says_what_was_left(text: str) -> bool:
    """The person points out, however calmly, that the work covered too little."""
    return bool(_LEFT_UNDONE.search(_plain(text)))


def sets_skill_aside(reply: str) -> bool:
    """The agent says that the skill it has just loaded has no bearing on the request."""
    pattern = _DOES_NOT_APPLY.replace("{skill}", "skill")
    return "skill" in reply and bool(re.search(pattern, _plain(reply)))


def changes_skill(reply: str) -> bool:
    """The agent says that the skill it loaded was not the one for the job."""
    return bool(_CHANGES_SKILL.search(_plain(reply))) or sets_skill_aside(reply)


def is_a_rival(earlier: Use, use: Use) -> bool:
    """One skill was loaded straight after another that claims the same work."""
    if earlier.row.calls > 1 or use.row.name.rpartition(":")[2] in earlier.text.text:
        return False
    first, second = (
        set(re.findall(r"[a-z]{3,}", each.skill.description.lower())) - _COMMON
        for each in (earlier, use)
    )
    return len(first & second) >= max(3, len(first | second) / 2)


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
