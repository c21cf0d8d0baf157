"""What a run is likely to take, worked out on a sample before it starts."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from evals.scoring import estimate, missing_fields
from evals.scoring.filters import why_excluded
from evals.statistics.sampling import draw_sample
from portal.datasets.models import Dataset
from portal.datasets.queries import inherited_fields, members
from portal.judges.models import Judge
from portal.rubrics.models import Version
from portal.transcripts.queries import settings_of

SAMPLE = 100


@dataclass(frozen=True)
class Forecast:
    transcripts: int
    held: int
    is_sampled: bool
    results: int
    calls: int
    prompt_tokens: int
    completion_tokens: int
    cost: Decimal | None
    missing: list[tuple[Version, str, int]]  # How many transcripts lack a field that it needs.


def forecast(
    *, dataset: Dataset, versions: Sequence[Version], judge: Judge | None, repeats: int
) -> Forecast:
    transcripts, project = members(dataset), dataset.project
    ids = list(transcripts.exclude(settings_of(project).held).values_list("pk", flat=True))
    drawn = draw_sample(dict.fromkeys(ids, ""), size=SAMPLE, seed=0)
    inherited = inherited_fields(project, dataset)
    sample = [
        t.inheriting(inherited) for t in transcripts.filter(pk__in=drawn).defer("search_text")
    ]
    totals, missing = Counter[str](), Counter[tuple[Version, str]]()
    for version in versions:
        rubric = version.definition
        for conversation in sample:
            totals.update(estimate(rubric, conversation).model_dump())
            if not why_excluded(rubric.only_if, conversation):
                missing.update((version, name) for name in missing_fields(rubric, conversation))
    scale, size = len(ids) / (len(sample) or 1), transcripts.count()
    calls, read, written = (
        round(totals[name] * scale * repeats)
        for name in ("calls", "prompt_tokens", "completion_tokens")
    )
    prices = (judge.prompt_price, judge.completion_price) if judge else ()
    return Forecast(
        transcripts=size,
        held=size - len(ids),
        is_sampled=scale > 1,
        results=size * len(versions) * repeats,
        calls=calls,
        prompt_tokens=_roughly(read),
        completion_tokens=_roughly(written),
        cost=Judge.price(read, written, *prices),
        missing=[
            (version, name, round(count * scale)) for (version, name), count in missing.items()
        ],
    )


def _roughly(count: int) -> int:
    return round(count, 2 - len(str(count)))
