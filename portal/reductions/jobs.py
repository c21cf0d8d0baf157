import asyncio
from contextlib import nullcontext
from functools import partial

from evals.conversation import Conversation
from evals.judge import JudgeClient, JudgeError
from evals.reduction import CannotGoOnError, Cut, Outcome, reduce
from evals.result import Result
from evals.scoring import estimate, score, tokens_needed
from portal.environment import SetupError
from portal.judges.connecting import client_for
from portal.reductions import actions
from portal.reductions.models import MAX_CALLS, Reduction
from portal.runs.models import State
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of
from portal.work.jobs import GAVE_UP, on_giving_up

CAPPED = f"It stopped at the limit of {MAX_CALLS} calls, so a shorter cut may exist."
REWRITTEN = "The transcript changed meanwhile. Reduce it again."


def give_up(reduction_id: int) -> None:
    actions.end_reduction(reduction_id=reduction_id, state=State.STOPPED, problem=GAVE_UP)


@on_giving_up(give_up)
def reduce_failure(reduction_id: int) -> None:
    running = Reduction.objects.filter(pk=reduction_id, state=State.RUNNING)
    if not (reduction := running.select_related("failure__transcript", "result__run").first()):
        return
    failure, result = reduction.failure, reduction.result
    rubric, judge = result.version.definition, result.run.judge
    whole = failure.transcript.inheriting(result.run.inherited_fields)
    evidence = [each.turn for each in result.value.evidence] or failure.turns
    try:
        with (
            asyncio.Runner() as loop,
            client_for(judge, loop, tokens=lambda: tokens_needed(rubric, whole))
            if judge and rubric.needs_judge
            else nullcontext() as client,
        ):
            attempt = partial(_attempt, reduction, whole, loop, client)
            outcome = reduce(whole.turns, evidence, attempt, keep=failure.turns)
    except (SetupError, JudgeError) as error:
        outcome = Outcome(None, None, problem=str(error))
    read = failure.transcript.conversation
    actions.finish_reduction(reduction=reduction, outcome=outcome, read=read)


def _attempt(
    reduction: Reduction,
    whole: Conversation,
    loop: asyncio.Runner,
    client: JudgeClient | None,
    cut: Cut,
) -> Result:
    failure, rubric = reduction.failure, reduction.result.version.definition
    conversation = whole.model_copy(update={"turns": tuple(whole.turns[index] for index in cut)})
    same = Transcript.objects.filter(pk=failure.transcript_id, rewrites=failure.transcript.rewrites)
    if not same.exclude(settings_of(failure.project).held).exists():
        raise CannotGoOnError(actions.HELD if same.exists() else REWRITTEN)
    calls = max(estimate(rubric, conversation).calls, 1)
    if reduction.calls + calls > MAX_CALLS:
        raise CannotGoOnError(CAPPED)
    if not actions.spend_calls(reduction=reduction, calls=calls):
        raise CannotGoOnError("It was cancelled.")
    humans = reduction.result.run.score_humans
    result = loop.run(score(rubric, conversation, client, score_humans=humans))
    actions.note_attempt(reduction=reduction, cut=cut, result=result)
    return result
