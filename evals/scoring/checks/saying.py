"""The assistant must, or must not, say something."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from evals.conversation import Turn
from evals.result import Evidence, Result, Status
from evals.rubric import PhraseRubric
from evals.scoring import dialogue
from evals.scoring.checks.outcome import decided, says
from evals.scoring.evidence import MAX_EVIDENCE
from evals.scoring.phrases import any_of, find_phrase


def check(rubric: PhraseRubric, turns: Sequence[Turn]) -> Result:
    replies = dialogue.replies(turns)
    trigger = None
    if rubric.after:
        spoken = (i for i, turn in enumerate(turns) if turn.role in ("user", "assistant"))
        trigger = next(occurrences(rubric.after, turns, spoken), None)
        if trigger is None:
            reason = f"Nobody says {any_of(rubric.after)}."
            return Result(status=Status.NOT_APPLICABLE, reason=reason)
        replies = [index for index in replies if index >= trigger.turn]
        if not replies:
            reason = f"{says(trigger, turns)}, and the bot has no turn after that."
            return Result(status=Status.NOT_APPLICABLE, reason=reason, evidence=(trigger,))

    required = rubric.kind == "must_say"
    uses = occurrences(rubric.phrases, turns, replies, after=trigger)
    found = list(islice(uses, 1 if required else MAX_EVIDENCE))
    passed = bool(found) == required
    evidence = [trigger, *found] if trigger else found
    sentences = [f"{says(trigger, turns)}."] if trigger else []
    if found:
        sentences.append(f"{says(found[0], turns)}, {'as required' if passed else 'but must not'}.")
    else:
        subject = "After that, the assistant" if trigger else "The assistant"
        sentences.append(f"{subject} never says {any_of(rubric.phrases)}.")
        if required:
            # It was due in answer to the trigger or, without one, by the last reply.
            evidence = [*evidence, Evidence(turn=replies[0] if trigger else replies[-1])]
    return decided(" ".join(sentences), *evidence, passed=passed)


def occurrences(
    phrases: tuple[str, ...],
    turns: Sequence[Turn],
    indexes: Iterable[int],
    after: Evidence | None = None,
) -> Iterator[Evidence]:
    """The first occurrence in each turn. In the trigger's own turn, only what follows it counts."""
    for index in indexes:
        start = after.span[1] if after and after.span and after.turn == index else 0
        if span := find_phrase(phrases, turns[index].content, start):
            yield Evidence(turn=index, span=span)
