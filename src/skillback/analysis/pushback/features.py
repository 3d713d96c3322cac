"""What the model weighs: the cues in a prompt, and how they meet the agent's last words."""

from __future__ import annotations

from skillback.analysis.pushback.words import words_of

States = list[dict[str, int]]
"""An automaton over words. State 0 starts; the key "" holds the cue of a phrase that ends here."""

_OPENING = 24  # words
_LATE = 0.65  # what a cue counts for after the opening
_CLAUSE_ENDS = frozenset(".,?!:")
_TAIL = 200  # characters of the agent's message
_OFFERS = ("let me know", "want me to", "would you like", "shall i", "should i", "(y/n)")
_CLAIMS = (
    "fixed", "done", "should now", "should work", "now ", "updated", "pushed", "added", "pass",
    "resolved", "try ", "complete", "implemented", "committed", "ready",
)  # fmt: skip
_ANSWERS = ("no", "dont_first", "dislike")
_REPORTS = ("broken", "wrong_thing", "still", "negation")
_STEERS = ("dont_first", "dont", "contrast", "remove", "wait", "why", "actually", "should")


def features_of(
    text: str, previous: str, after_interrupt: bool, states: States, cues: list[str]
) -> dict[str, float]:
    words = words_of(text)
    found = find_cues(words, states, cues)
    tail = previous[-_TAIL:].lower()
    if after_interrupt:
        found["interrupt"] = 1.0
        _meet(found, _STEERS, "steer_after_interrupt")
    elif "?" in tail or "？" in tail or any(offer in tail for offer in _OFFERS):
        found["asked"] = 1.0
        _meet(found, _ANSWERS, "answer_to_question")
    if not found.keys().isdisjoint(_REPORTS) and any(claim in tail for claim in _CLAIMS):
        _meet(found, _REPORTS, "report_after_claim")
    if text.startswith(("#", "<", "{")) or "\n#" in text[:400] or "**" in text[:400]:
        found["document"] = 1.0
    if len(words) > 60:
        found["long"] = 1.0
    return found


def find_cues(words: list[str], states: States, cues: list[str]) -> dict[str, float]:
    """The cues of the longest phrases. A phrase inside a longer one does not count."""
    found: dict[str, float] = {}
    first, covered, count = states[0], 0, len(words)
    for start, word in enumerate(words):
        if word not in first:
            continue
        state, at, cue = states[first[word]], start + 1, -1
        while True:
            if "" in state and at > covered:
                cue, covered = state[""], at
            if at == count or words[at] not in state:
                break
            state = states[state[words[at]]]
            at += 1
        if cue < 0:
            continue
        found.setdefault(cues[cue], 1.0 if start < _OPENING else _LATE)
        if cues[cue] == "supposing":
            while covered < count and words[covered] not in _CLAUSE_ENDS:
                covered += 1
    return found


def _meet(found: dict[str, float], cues: tuple[str, ...], name: str) -> None:
    if not found.keys().isdisjoint(cues):
        found[name] = max([found[cue] for cue in cues if cue in found])
