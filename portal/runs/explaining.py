"""What a person needs beside a result in order to trust it, or not to."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from evals.conversation import Turn
from evals.result import Evidence
from evals.rubric import GEvalRubric
from portal.runs.models import SCORED, Purpose, Result, Run, State
from portal.transcripts.display import marked

_TURNS = re.compile(
    r"\bturns? #?\d{1,4}\b(?:(?:, | and |, and | to |[-–])\d{1,4}\b)*", re.IGNORECASE
)
SHOWN_ATTEMPTS = 12


def linked_reason(result: Result) -> SafeString:
    def link(number: re.Match[str]) -> str:
        exists = 1 <= int(number[0]) <= result.transcript.turn_count
        return format_html('<a href="#turn-{0}">{0}</a>', number[0]) if exists else number[0]

    # The pattern matches no markup and no entity, so it is safe to apply to escaped text.
    return mark_safe(
        _TURNS.sub(lambda turns: re.sub(r"\d+", link, turns[0]), marked(result.reason))
    )


def unseen_by_judge(result: Result) -> list[str]:
    definition, turns = result.version.definition, result.transcript.turns
    present = {
        "system_prompt": any(turn.role == "system" for turn in turns),
        "tool_calls": any(turn.tool_calls or turn.role == "tool" for turn in turns),
        "retrieval_context": any(turn.retrieval_context for turn in turns),
    }
    if not isinstance(definition, GEvalRubric):
        return []
    return [
        name.replace("_", " ") for name in present if present[name] and name not in definition.sees
    ]


def whole_turns(turns: Sequence[Turn], indexes: Iterable[int]) -> list[Evidence]:
    """Marks for turns that a person chose."""
    marks = []
    for index in indexes:
        spans = ((n, (0, len(text))) for n, text in enumerate(turns[index].parts) if text)
        part, span = next(spans, (0, None))
        marks.append(Evidence(turn=index, part=part, span=span))
    return marks


def marks_of(result: Result, corrected: Collection[int]) -> list[Evidence]:
    """The judge's evidence or, given a person's turns, those, with the judge's quotes in them."""
    kept = [each for each in result.value.evidence if not corrected or each.turn in corrected]
    added = whole_turns(result.transcript.turns, set(corrected) - {each.turn for each in kept})
    return sorted([*kept, *added], key=lambda each: each.turn)


def stability_of(statuses: Iterable[str]) -> str:
    verdicts = [status for status in statuses if status in SCORED]
    return "" if len(verdicts) < 2 else "stable" if len(set(verdicts)) == 1 else "unstable"


@dataclass(frozen=True)
class Attempts:
    """Every time that this judge was asked about this transcript by this version."""

    results: list[Result]
    last_rerun: Run | None

    @property
    def latest(self) -> list[Result]:
        return self.results[-SHOWN_ATTEMPTS:]

    @property
    def are_under_way(self) -> bool:
        return self.last_rerun is not None and self.last_rerun.state == State.RUNNING

    @property
    def stability(self) -> str:
        return stability_of(result.status for result in self.results)


def attempts_at(result: Result) -> Attempts:
    reruns = Run.objects.filter(
        purpose=Purpose.RERUN, chosen=result.transcript_id, versions=result.version_id
    )
    last_rerun = reruns.first()  # Read first, so that one which has ended shows all its results.
    same = Result.objects.filter(
        transcript=result.transcript_id, version=result.version_id, reused_from_run=None
    )
    if result.run.judge_id:
        same = same.filter(run__judge=result.run.judge_id)
    return Attempts(list(same.only("status", "score").order_by("pk")), last_rerun)
