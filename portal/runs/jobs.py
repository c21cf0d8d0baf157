import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from evals.judge import JudgeClient, JudgeError
from evals.result import Result, Status, Trouble
from evals.scoring import draft_steps, tokens_needed
from portal.environment import SetupError
from portal.judges.connecting import client_for
from portal.rubrics.actions.versions import freeze_steps
from portal.rubrics.models import Version
from portal.runs import actions, queries
from portal.runs.cases import open_cases
from portal.runs.models import Purpose, Run, State
from portal.runs.scorer import Scorer
from portal.work.jobs import GAVE_UP, on_giving_up
from portal.workflows import results
from portal.workflows.playing import play_scripts

STEPS_TOKENS = 1000  # Room for steps that have yet to be drafted.


def give_up(run_id: int, start: int) -> None:
    for run in Run.objects.filter(pk=run_id, start=start):
        actions.end_run(run=run, state=State.STOPPED, problem=GAVE_UP)


@on_giving_up(give_up)
def score_run(run_id: int, start: int) -> None:
    current = Run.objects.filter(pk=run_id, start=start, state=State.RUNNING)
    if not (run := current.select_related("project", "judge").first()):
        return
    versions = list(run.versions.select_related("rubric"))
    try:
        if run.revision and not run.dataset:
            raise SetupError("Its dataset has been deleted.")
        if run.purpose == Purpose.LIVE:
            play_scripts(run=run)
        with asyncio.Runner() as loop, _client(run, versions, loop) as client:
            versions, unscorable = _with_steps(versions, loop, client)
            scorer = Scorer(run, loop, client)
            for cases in scorer.waves(open_cases(run, versions, unscorable)):
                if cases:
                    results.record_results(run=run, cases=cases)
                if not current.exists():
                    return
        problem = scorer.problem
    except (SetupError, JudgeError) as error:
        problem = str(error)
    results.finish_run(run=run, problem=problem)


@contextmanager
def _client(
    run: Run, versions: Sequence[Version], loop: asyncio.Runner
) -> Iterator[JudgeClient | None]:
    def longest() -> int:
        transcripts = queries.transcripts_of(run).defer("search_text").iterator()
        conversations = (each.inheriting(run.inherited_fields) for each in transcripts)
        needs = (tokens_needed(v.definition, each) for each in conversations for v in versions)
        return max(needs, default=0) + STEPS_TOKENS * any(v.lacks_steps for v in versions)

    if run.judge:
        with client_for(run.judge, loop, tokens=longest) as client:
            yield client
    else:
        yield None


def _with_steps(
    versions: Sequence[Version], loop: asyncio.Runner, client: JudgeClient | None
) -> tuple[list[Version], dict[int, Result]]:
    """Draft the steps that are absent. Where that fails, the version's cases are unscored."""
    ready, unscorable = [], {}
    for version in versions:
        if client and version.lacks_steps:
            try:
                steps = loop.run(draft_steps(version.stored["criteria"], client))
                version = freeze_steps(version=version, steps=steps)
            except JudgeError as error:
                if error.trouble == Trouble.ACCESS_DENIED:
                    raise
                reason = f"The rubric has no steps, and drafting them failed. {error}"
                unscorable[version.pk] = Result(
                    status=Status.UNSCORED, trouble=error.trouble, reason=reason
                )
        ready.append(version)
    return ready, unscorable
