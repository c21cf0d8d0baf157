"""DeepEval's ConversationalGEval, on our client and our template."""

from collections.abc import Sequence
from typing import Any, NoReturn, Self

from evals.conversation import Turn
from evals.judge import JudgeClient, JudgeError, Question
from evals.result import Result, Status, Usage
from evals.rubric import GEvalRubric
from evals.scoring import evidence, prompt, transcript
from evals.scoring import offline_deepeval as deepeval
from evals.scoring.verdict import Verdict, read_verdict, verdict_schema


class _Judge(deepeval.DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    """The model for one case. It keeps what DeepEval has no place for: evidence and usage.

    It offers no raw response, so DeepEval never weights the score by log probabilities.
    """

    verdict: Verdict
    usage: Usage
    error: JudgeError | None = None

    def __init__(self, client: JudgeClient, *, conditional: bool) -> None:
        super().__init__(client.settings.model)
        self._client = client
        self._conditional = conditional

    async def a_generate_with_schema(self, prompt: str, **_: Any) -> Any:  # type: ignore[override]
        # The inherited method would ask a second time after any TypeError.
        return await self.a_generate(prompt)

    async def a_generate(self, prompt: str) -> Any:
        schema = verdict_schema(conditional=self._conditional)
        try:
            answer = await self._client.ask(Question("verdict", prompt, schema))
            self.verdict = read_verdict(answer, conditional=self._conditional)
        except JudgeError as error:
            self.error = error
            raise
        self.usage = answer.usage
        return deepeval.ReasonScore(reason=self.verdict.reason, score=self.verdict.score)

    def generate(self, prompt: str) -> NoReturn:
        raise NotImplementedError("Use a_measure: a blocking call would stall every other case.")

    def load_model(self) -> Self:
        return self

    def get_model_name(self) -> str:
        return self._client.settings.model


async def measure(
    rubric: GEvalRubric, turns: Sequence[Turn], client: JudgeClient, *, score_humans: bool
) -> Result:
    judge = _Judge(client, conditional=rubric.applies_when is not None)
    # One metric for each case: it keeps its score on itself.
    metric = deepeval.ConversationalGEval(
        name="Rubric",
        evaluation_params=[deepeval.MultiTurnParams.ROLE, deepeval.MultiTurnParams.CONTENT],
        evaluation_steps=prompt.steps_of(rubric),
        threshold=rubric.threshold,
        model=judge,
        evaluation_template=prompt.Template(rubric.applies_when),  # type: ignore[arg-type]
    )
    # DeepEval knows two roles. Each line carries the real role, and the turn's real number.
    case = deepeval.ConversationalTestCase(
        turns=[
            deepeval.Turn(role="user" if turns[index].role == "user" else "assistant", content=line)
            for index, line in transcript.lines(turns, rubric.sees, score_humans).items()
        ]
    )
    try:
        score = await metric.a_measure(case, _show_indicator=False)
    except Exception:
        # DeepEval swaps some errors for its own, going by their wording, so ours is kept aside.
        if (error := judge.error) is None:
            raise
        return Result(
            status=Status.UNSCORED, trouble=error.trouble, reason=str(error), usage=error.usage
        )
    if not judge.verdict.applies:
        return Result(status=Status.NOT_APPLICABLE, reason=judge.verdict.reason, usage=judge.usage)
    return Result(
        status=Status.PASSED if metric.success else Status.FAILED,
        score=score,
        reason=judge.verdict.reason,
        evidence=evidence.verify(judge.verdict.evidence, turns, rubric.sees),
        usage=judge.usage,
    )
