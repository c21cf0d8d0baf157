"""The assistant must not ask for something that the user has already given."""

import re
from collections.abc import Sequence

from evals.conversation import Turn
from evals.result import Evidence, Result, Status
from evals.rubric import AsksAgainRubric
from evals.scoring.checks.outcome import decided, says
from evals.scoring.checks.saying import occurrences
from evals.scoring.dialogue import replies
from evals.scoring.evidence import MAX_EVIDENCE
from evals.scoring.phrases import any_of, find_phrase

_SENTENCE = re.compile(r"[^\s.!?。！？][^\n.!?。！？]*[.!?。！？]*")
# Before the thing's name, these make a sentence a request even without a question mark.
_REQUEST = re.compile(
    r"\b(what(['’]s| is| was| are)|(can|could|may) I (have|get)|provide|(give|send|tell) (me|us)"
    r"|share|let me know|(I|we)(['’]ll| will| just| also| still)* need)\b",
    re.IGNORECASE,
)
# After it: the question mark or a "please" ends the same clause.
_ASKED = re.compile(r"[^,;:]*[?？]|,? please\b", re.IGNORECASE)
_ANOTHER = re.compile(r"\b(an)?(other|new|different|second) $", re.IGNORECASE)


def check(rubric: AsksAgainRubric, turns: Sequence[Turn]) -> Result:
    said = (index for index, turn in enumerate(turns) if turn.role == "user")
    given = next(occurrences(rubric.given, turns, said), None)
    if given is None:
        reason = f"The user never gives {any_of(rubric.given)}."
        return Result(status=Status.NOT_APPLICABLE, reason=reason)
    later = [index for index in replies(turns) if index > given.turn]
    if not later:
        reason = f"{says(given, turns)}, and the bot has no turn after that."
        return Result(status=Status.NOT_APPLICABLE, reason=reason, evidence=(given,))
    requests = [
        Evidence(turn=index, span=sentence.span())
        for index in later
        for sentence in _SENTENCE.finditer(turns[index].content)
        if _asks(rubric, sentence[0])
    ]
    if not requests:
        reason = f"{says(given, turns)}, and the assistant does not ask for it again."
        return decided(reason, given, passed=True)
    reason = (
        f"{says(given, turns)}. In turn {requests[0].turn + 1} the assistant asks for it again."
    )
    return decided(reason, given, *requests[:MAX_EVIDENCE], passed=False)


def _asks(rubric: AsksAgainRubric, sentence: str) -> bool:
    named = find_phrase(rubric.asks_for, sentence)
    if named is None:
        return False
    before, after = sentence[: named[0]], sentence[named[1] :]
    # A sentence that repeats the value checks it, and has not lost it.
    if _ANOTHER.search(before) or find_phrase(rubric.given, f"{before} {after}"):
        return False
    return bool(_REQUEST.search(before) or _ASKED.match(after))
