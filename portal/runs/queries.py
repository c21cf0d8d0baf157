from django.db.models import QuerySet

from portal.accounts.models import Project
from portal.datasets.queries import members
from portal.runs.models import EVALUATIONS, Result, Run
from portal.transcripts.models import Transcript


def evaluations(project: Project) -> QuerySet[Run]:
    return project.runs.filter(purpose__in=EVALUATIONS)


def transcripts_of(run: Run) -> QuerySet[Transcript]:
    return members(run.dataset, run.revision) if run.dataset else run.chosen.all()


def latest_results(transcript: Transcript) -> list[Result]:
    """The transcript's latest result for each rubric, with what a list of them shows."""
    results = transcript.results.select_related("run__judge", "version__rubric").only(
        *("transcript", "status", "run__judge__failed_check"),
        *("version__stored", "version__rubric__name"),
    )
    results = results.order_by("version__rubric_id", "-pk")
    return sorted(results.distinct("version__rubric_id"), key=lambda each: each.status)


def comparable_with(run: Run) -> QuerySet[Run]:
    """Those that share a rubric with this one, and so can be compared with it."""
    same = run.project.runs.filter(versions__rubric__in=run.versions.values("rubric"))
    return same.filter(purpose__in=EVALUATIONS).exclude(pk=run.pk).distinct()
