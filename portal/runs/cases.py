"""What a run has left to score. Its results say what is done, so resuming needs no other state."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version as release

from evals import result as values
from evals.conversation import Conversation
from evals.gating import HELD
from evals.result import Usage
from evals.scoring import DEEPEVAL_VERSION
from evals.scoring.fields import needed_fields
from evals.scoring.screening import screen
from portal.rubrics.models import Version
from portal.runs import queries
from portal.runs.models import Result, Run
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of

PAGE = 100
TURNMARK_VERSION = release("turnmark")  # Its prompts are part of what the judge is given.


@dataclass
class Case:
    version: Version
    transcript: Transcript
    conversation: Conversation
    repeat: int
    result: values.Result | None = None  # Given beforehand if there is nothing to ask.
    reuse_key: str = ""
    reused_from_run: int | None = None


def open_cases(
    run: Run, versions: Sequence[Version], unscorable: Mapping[int, values.Result]
) -> Iterator[Case]:
    """`unscorable` gives, by version, the result of every case that would need the judge."""
    ids = list(queries.transcripts_of(run).order_by("pk").values_list("pk", flat=True))
    for start in range(0, len(ids), PAGE):
        page, settings = ids[start : start + PAGE], settings_of(run.project)
        stored = run.results.filter(transcript__in=page)
        done = set(stored.values_list("transcript", "version", "repeat"))
        cases = []
        rows = Transcript.objects.filter(pk__in=page).defer("search_text", "trail").order_by("pk")
        for transcript in rows:
            conversation = transcript.inheriting(run.inherited_fields)
            for version in versions:
                result = HELD if settings.holds(transcript) else None
                if not result and version.pk in unscorable:
                    result = screen(version.definition, conversation) or unscorable[version.pk]
                key = "" if result else _reuse_key(run, version, conversation)
                cases += [
                    Case(version, transcript, conversation, repeat, result, key)
                    for repeat in range(run.repeats)
                    if (transcript.pk, version.pk, repeat) not in done
                ]
        if run.may_reuse:
            _reuse(cases)
        yield from cases


def _reuse_key(run: Run, version: Version, conversation: Conversation) -> str:
    """Everything that the judge's input is made from, and who reads it."""
    definition = version.definition
    if not definition.needs_judge or screen(definition, conversation):
        return ""
    judge = [run.judge_settings.get(name) for name in ("url", "model", "context_tokens")]
    given = [version.pk, needed_fields(definition, conversation), run.score_humans]
    text = json.dumps([*judge, *given, DEEPEVAL_VERSION, TURNMARK_VERSION])
    text += conversation.model_dump_json(include={"turns"})
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def _reuse(cases: Sequence[Case]) -> None:
    keys = {case.reuse_key for case in cases}
    paid_for = Result.objects.filter(reuse_key__in=keys).exclude(reuse_key="")
    latest = {r.reuse_key: r for r in paid_for.order_by("reuse_key", "-pk").distinct("reuse_key")}
    for case in cases:
        if earlier := latest.get(case.reuse_key):
            free = Usage(parameters=earlier.value.usage.parameters)
            case.result = earlier.value.model_copy(update={"usage": free})
            case.reused_from_run, case.reuse_key = earlier.run_id, ""
