"""From a built-in metric's verdicts to a result."""

from contextlib import suppress
from typing import Any

from evals.conversation import Conversation
from evals.judge import JudgeError, Question, object_schema
from evals.result import Evidence, Result, Status, Trouble
from evals.rubric import MetricRubric
from evals.scoring import evidence, transcript
from evals.scoring.interview import Interview
from evals.scoring.metrics import multi_turn, single_turn
from evals.scoring.metrics.case import Case
from evals.scoring.metrics.tally import Tally
from evals.scoring.prompt import EVIDENCE_KEY
from evals.scoring.verdict import CITATIONS, read_citations, storable

_CONDITION = """\
Decide whether the conversation meets this condition, however well or badly the assistant did:
{condition}

Reply with one JSON object and nothing else. Its keys are "reason" (one plain sentence) and \
"applies" (true or false).
"""
_PROOF = """\
A reviewer found fault with the assistant, for this reason:
{reason}

Find where the transcript shows it. Reply with one JSON object and nothing else. Its only key is:
{key}
"""


async def measure(rubric: MetricRubric, conversation: Conversation, interview: Interview) -> Result:
    case = Case(rubric, conversation, interview)
    if reason := await _why_not_applicable(case):
        return Result(status=Status.NOT_APPLICABLE, reason=reason)
    tally = await _tally(case)
    if not tally.findings:  # DeepEval scores this 1 in some metrics and 0 in others.
        reason = f"The judge found no {tally.counted} to assess."
        return Result(status=Status.NOT_APPLICABLE, reason=reason)
    score = round(tally.score, 9)  # A mean of fractions can fall a hair short of the threshold.
    passed = score >= rubric.threshold
    found = tally.evidence(conversation.turns)
    return Result(
        status=Status.PASSED if passed else Status.FAILED,
        score=score,
        reason=tally.reason(),
        evidence=found if found or passed else await _ask_for_evidence(case, tally.reason()),
    )


async def _tally(case: Case) -> Tally:
    rubric = case.rubric
    match rubric.kind:
        case "turn_relevancy":
            return await multi_turn.turn_relevancy(case, rubric.window)
        case "knowledge_retention":
            return await multi_turn.knowledge_retention(case)
        case "conversation_completeness":
            return await multi_turn.completeness(case)
        case "role_adherence":
            return await multi_turn.role_adherence(case)
        case "topic_adherence":
            return await multi_turn.topic_adherence(case, rubric.topics)
        case "turn_faithfulness":
            return await multi_turn.turn_faithfulness(case, rubric.needs_support)
        case "faithfulness":
            return await single_turn.faithfulness(case, rubric.needs_support)
        case "answer_relevancy":
            return await single_turn.answer_relevancy(case)
        case "hallucination":
            return await single_turn.hallucination(case)
        case "summarization":
            return await single_turn.summarization(case)


async def _why_not_applicable(case: Case) -> str | None:
    if case.rubric.applies_when is None:
        return None

    def read(data: dict[str, Any]) -> str | None:
        if not isinstance(data.get("applies"), bool):
            raise JudgeError(Trouble.UNREADABLE, "The judge did not say if the rubric applies.")
        reason = storable(str(data.get("reason") or "")) or "The rubric does not apply."
        return None if data["applies"] else reason

    prompt = _fenced(case) + _CONDITION.format(condition=case.rubric.applies_when)
    schema = object_schema(reason={"type": "string"}, applies={"type": "boolean"})
    return await case.interview.ask(Question("condition", prompt, schema), read)


async def _ask_for_evidence(case: Case, reason: str) -> tuple[Evidence, ...]:
    prompt = _fenced(case) + _PROOF.format(reason=transcript.as_data(reason), key=EVIDENCE_KEY)
    question = Question("evidence", prompt, object_schema(evidence=CITATIONS))
    with suppress(JudgeError):  # The verdict is in, and stands without evidence.
        cited = await case.interview.ask(question, lambda data: read_citations(data["evidence"]))
        return evidence.verify(cited, case.conversation.turns, sees=())
    return ()


def _fenced(case: Case) -> str:
    return transcript.fenced(transcript.lines(case.conversation.turns, sees=()).values())
