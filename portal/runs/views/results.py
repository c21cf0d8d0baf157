from collections.abc import Collection
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.calibration.actions.sightings import record_sightings
from portal.rubrics.wording import lines_of
from portal.runs import actions, explaining, queries
from portal.runs.models import Result
from portal.transcripts.views.single import lookup
from portal.ui.notices import reporting


def _result(request: ProjectRequest, pk: int) -> Result:
    results = Result.objects.select_related("run__judge", "version__rubric")
    result = get_object_or_404(results, pk=pk, run__project=request.project)
    result.run.project = result.version.rubric.project = request.project
    return result


def result_context(
    request: ProjectRequest, pk: int, corrected: Collection[int] = ()
) -> dict[str, Any]:
    """What `runs/_verdict.html` and the transcript beside it need."""
    result = _result(request, pk)
    transcript = result.transcript = lookup(request, result.transcript_id)
    latest = queries.latest_results(transcript)
    others = [each for each in latest if each.version.rubric_id != result.version.rubric_id]
    record_sightings(user=request.user, results=[result, *others])
    marks = explaining.marks_of(result, corrected)
    return {
        "result": result,
        "transcript": transcript,
        "reason": explaining.linked_reason(result),
        "marks": marks,
        "is_corrected": bool(corrected),
        "evidence": [(each.turn + 1, each.quote(transcript.turns)) for each in marks],
        "wording": lines_of(result.version.definition),
        "unseen": explaining.unseen_by_judge(result),
        "attempts": explaining.attempts_at(result),
        "others": others,
    }


@project_view(Ability.VIEW)
def result(request: ProjectRequest, pk: int) -> HttpResponse:
    return render(request, "runs/result.html", result_context(request, pk))


@project_view(Ability.VIEW)
def attempts(request: ProjectRequest, pk: int) -> HttpResponse:
    return _attempts(request, _result(request, pk))


@project_view(Ability.REVIEW)
@require_POST
def rerun(request: ProjectRequest, pk: int) -> HttpResponse:
    result = _result(request, pk)
    with reporting(request):
        if not explaining.attempts_at(result).are_under_way:
            actions.rerun(result=result, by=request.user)
    return _attempts(request, result, with_notices=True)


def _attempts(request: ProjectRequest, result: Result, **context: bool) -> HttpResponse:
    record_sightings(user=request.user, results=[result])
    shown = {"result": result, "attempts": explaining.attempts_at(result)}
    return render(request, "runs/_attempts.html", shown | context)
