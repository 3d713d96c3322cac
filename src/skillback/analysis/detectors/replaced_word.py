"""An error in wording that no rule knows quotes a word of a documented command, and the same
command works once that word alone is changed."""

from __future__ import annotations

from msgspec.structs import replace

from skillback.analysis.detectors.causes import documented_cause, with_rewrite
from skillback.analysis.incidents import Evidence, Incident, Use
from skillback.analysis.kinds import Kind
from skillback.analysis.matching import has_placeholder
from skillback.analysis.workarounds import corrected_call, has_word
from skillback.model.facts import Proof

_SHORT_ERROR = 600


def replaced_word(incident: Incident, use: Use) -> Evidence | None:
    problem, failed = incident.problem, incident.problem.command
    if problem.kind is not Kind.OTHER or failed is None or incident.repeat_that_worked():
        return None
    found = incident.matches(use)
    fix = corrected_call(incident) if found else None
    if fix is None:
        return None
    gone = [at for at, text in enumerate(failed.texts) if text not in fix.command.texts]
    if not gone or len(gone) > 2 or set(fix.command.texts) <= set(failed.texts):
        return None
    word, error = failed.words[gone[0]], incident.call.output[-_SHORT_ERROR:]
    told = found[0].word_for(gone[0])
    is_echo = " ".join(failed.texts[max(gone[0] - 2, 0) : gone[0] + 1]) in error
    if told is None or has_placeholder(told.flag or told.text) or (is_echo and gone[0]):
        return None
    if not has_word(error, word.flag or word.text):
        return None
    cause = replace(documented_cause(incident, use, found[0]), kind=Kind.BAD_VALUE)
    cause = replace(cause, subject=told.flag or told.text)
    if gone[0] == failed.head:
        cause = replace(cause, kind=Kind.UNKNOWN_COMMAND, shape="")
    cause = with_rewrite(cause, incident, found[:1], fix)
    # A flag belongs to the program. Any other word may be right for another project.
    is_general = word.flag or gone[0] == failed.head
    return Evidence(cause, Proof.LIKELY if is_general else Proof.TWO_SESSIONS, fix.step)
