"""DeepEval's ConversationalGEval, on our client and our template."""

from functools import partial

from pydantic import BaseModel

from evals.conversation import Conversation
from evals.judge import Question
from evals.result import Result, Status
from evals.rubric import ConversationRelevancyRubric, OneCallRubric
from evals.scoring import evidence, transcript
from evals.scoring import offline_deepeval as deepeval
from evals.scoring.interview import Interview
from evals.scoring.model import Model
from evals.scoring.prompt import Template, as_geval, steps_of
from evals.scoring.verdict import Verdict, read_verdict, verdict_schema


async def measure(kind: OneCallRubric, conversation: Conversation, interview: Interview) -> Result:
    rubric, turns = as_geval(kind), conversation.turns
    conditional = rubric.applies_when is not None
    verdicts: list[Verdict] = []  # DeepEval has no place for evidence, so it is kept here.

    async def answer(prompt: str, schema: type[BaseModel]) -> BaseModel:
        question = Question("verdict", prompt, verdict_schema(conditional=conditional))
        verdict = await interview.ask(question, partial(read_verdict, conditional=conditional))
        verdicts.append(verdict)
        return schema(reason=verdict.reason, score=verdict.score)

    # One metric for each case: it keeps its score on itself.
    metric = deepeval.ConversationalGEval(
        name="Rubric",
        evaluation_params=[deepeval.MultiTurnParams.ROLE, deepeval.MultiTurnParams.CONTENT],
        evaluation_steps=steps_of(rubric),
        threshold=rubric.threshold,
        model=Model(interview.model, answer),
        evaluation_template=Template(kind, conversation),  # type: ignore[arg-type]
    )
    # DeepEval knows two roles. Each line carries the real role, and the turn's real number.
    # As dicts, since it would make a deep copy of each Turn, at a third of a case's CPU time.
    lines = [
        {"role": "user" if turns[index].role == "user" else "assistant", "content": line}
        for index, line in transcript.lines(turns, rubric.sees).items()
    ]
    case = deepeval.ConversationalTestCase.model_validate({"turns": lines})
    score = await metric.a_measure(case, _show_indicator=False)
    [verdict] = verdicts
    if not verdict.applies:
        return Result(status=Status.NOT_APPLICABLE, reason=verdict.reason)
    if isinstance(kind, ConversationRelevancyRubric):
        score = float(score >= rubric.threshold)
    return Result(
        status=Status.PASSED if metric.success else Status.FAILED,
        score=score,
        reason=verdict.reason,
        evidence=evidence.verify(verdict.evidence, turns, rubric.sees),
    )
