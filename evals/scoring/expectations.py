"""Holding each reply of a played script against what the script expects of it."""

from collections.abc import Iterator

from pydantic import TypeAdapter, ValidationError

from evals.conversation import Conversation
from evals.result import Evidence, Result, Status
from evals.rubric import GEvalRubric, ScriptSentencesRubric
from evals.scoring.checks.outcome import decided, says
from evals.scoring.evidence import MAX_EVIDENCE
from evals.scoring.phrases import find_phrase
from evals.scripts.script import Expectation

EXPECTATIONS, BOT_TROUBLE = "expectations", "bot_trouble"  # Keys of a played script's metadata.

_adapter = TypeAdapter(list[Expectation])


def expected_of(conversation: Conversation) -> list[tuple[int, Expectation]]:
    try:
        expectations = _adapter.validate_python(conversation.metadata.get(EXPECTATIONS, []))
    except ValidationError:
        return []
    replies = (index for index, turn in enumerate(conversation.turns) if turn.role == "assistant")
    return list(zip(replies, expectations, strict=False))


def check_phrases(conversation: Conversation) -> Result:
    turns, faults = conversation.turns, []
    for turn, expected in expected_of(conversation):
        for phrase in expected.says:
            if not find_phrase((phrase,), turns[turn].content, 0):
                sentence = f"In turn {turn + 1} the assistant does not say “{phrase}”."
                faults.append((sentence, Evidence(turn=turn)))
        if expected.never_says and (
            span := find_phrase(expected.never_says, turns[turn].content, 0)
        ):
            found = Evidence(turn=turn, span=span)
            faults.append((f"{says(found, turns)}, but must not.", found))
    if not faults:
        return decided("Every reply meets its exact checks.", passed=True)
    sentences, evidence = zip(*faults[:MAX_EVIDENCE], strict=True)
    return decided(" ".join(sentences), *dict.fromkeys(evidence), passed=False)


def questions(
    rubric: ScriptSentencesRubric, conversation: Conversation
) -> Iterator[tuple[GEvalRubric, Conversation]]:
    """One for each sentence, so that two which hold cannot outweigh a third. Nothing that was
    said after the reply is shown.
    """
    for turn, expected in expected_of(conversation):
        so_far = conversation.model_copy(update={"turns": conversation.turns[: turn + 1]})
        for sentence in expected.judged:
            step = f"Judge only the last reply, turn {turn + 1}. This must hold: {sentence}"
            asked = GEvalRubric.model_construct(
                criteria=sentence, steps=(step,), threshold=rubric.threshold
            )
            yield asked, so_far


def combined(verdicts: list[tuple[GEvalRubric, Conversation, Result]]) -> Result:
    """The first failure speaks for the script or, if there is none, the lowest score does."""
    failures = (each for each in verdicts if each[2].status == Status.FAILED)
    asked, so_far, result = next(failures, min(verdicts, key=lambda each: each[2].score or 0))
    turn, evidence = len(so_far.turns) - 1, result.evidence
    if result.status == Status.FAILED and turn not in {each.turn for each in evidence}:
        evidence = (*evidence, Evidence(turn=turn))
    reason = f"Expected of turn {turn + 1}: “{asked.criteria}”. {result.reason}"
    return result.model_copy(update={"reason": reason, "evidence": evidence})
