from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.reductions import actions
from portal.reductions.models import MAX_CALLS, Reduction
from portal.runs.models import State
from portal.transcripts.display import Stretch, lay_out
from portal.triage.views.place import failure_or_404
from portal.triage.views.queue import explanation_of
from portal.ui.notices import is_polling, refresh, reporting


@project_view(Ability.VIEW)
def reduction(request: ProjectRequest, pk: int) -> HttpResponse:
    failure = failure_or_404(request, pk)
    reduction = failure.reductions.select_related("result__run__judge", "accepted_by").first()
    if is_polling(request) and not (reduction and reduction.progress):
        return refresh()
    context = explanation_of(request, failure)
    is_kept = request.project.datasets.filter(
        slug=actions.SLUG,
        entries__transcript=failure.regression_case_id or 0,
        entries__removed=None,
    )
    context |= {
        "failure": failure,
        "reduction": reduction,
        "max_calls": MAX_CALLS,
        "regression_set": is_kept.first(),
        "parts": _kept_and_cut(context, reduction),
    }
    return render(request, "reductions/reduction.html", context)


def _kept_and_cut(
    context: dict[str, Any], reduction: Reduction | None
) -> list[tuple[bool, list[Stretch]]]:
    turns = context["transcript"].turns
    kept = set((reduction and reduction.kept) or range(len(turns)))
    laid_out = lay_out(turns, context["marks"], unfold=False)
    shown = (turn for stretch in laid_out for turn in stretch.turns)
    runs = groupby(shown, lambda turn: turn.number - 1 not in kept)
    return [(is_cut, [Stretch(list(run), is_folded=False)]) for is_cut, run in runs]


@project_view(Ability.REVIEW)
@require_POST
def control(request: ProjectRequest, pk: int) -> HttpResponse:
    failure, asked = failure_or_404(request, pk), request.POST
    with reporting(request):
        if asked.get("accept", "").isdecimal():
            shown = get_object_or_404(failure.reductions, pk=asked["accept"])
            actions.accept_reduction(reduction=shown, by=request.user)
        elif "whole" in asked:
            actions.keep_for_regression(failure=failure, case=failure.transcript, by=request.user)
        elif "cancel" in asked:
            for running in failure.reductions.filter(state=State.RUNNING):
                actions.end_reduction(reduction_id=running.pk, state=State.CANCELLED)
        else:
            actions.start_reduction(failure=failure, by=request.user)
    return redirect(reverse("reduction", args=[request.project.slug, pk], query=request.GET))
