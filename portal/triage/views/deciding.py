from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.triage.actions import changes
from portal.triage.forms import DecisionForm
from portal.triage.models import NO_FAULT, Cause
from portal.triage.views.listing import list_url
from portal.triage.views.place import Place, failure_or_404
from portal.triage.views.queue import move_on
from portal.ui.notices import reporting
from portal.ui.templatetags.ui import counted


@project_view(Ability.REVIEW)
@require_POST
def decide(request: ProjectRequest, pk: int) -> HttpResponse:
    project, failure = request.project, failure_or_404(request, pk)
    place, form = Place(request, failure), DecisionForm(request.POST)
    if form.is_valid():
        cause, itself = form.cleaned_data["cause"], project.failures.filter(pk=pk)
        if form.cleaned_data["is_first"]:
            itself = itself.filter(decided_at=None)
        with reporting(request):
            changes.decide_failures(project=project, failures=itself, cause=cause, by=request.user)
            finding = Cause(cause).label if cause else NO_FAULT
            messages.success(request, f"{finding}. Press u to undo.")
            return move_on(place, failure)
    return place.go(failure)


@project_view(Ability.REVIEW)
@require_POST
def overrule(request: ProjectRequest, pk: int) -> HttpResponse:
    failure = failure_or_404(request, pk)
    place = Place(request, failure)
    with reporting(request):
        is_offered = changes.overrule_judge(failure=failure, by=request.user).offered
        said = "Offered as an example to" if is_offered else "It already is an example of"
        messages.success(request, f"{said} {failure.rubric}. Press u to undo.")
        return move_on(place, failure)
    return place.go(failure)


@project_view(Ability.REVIEW)
@require_POST
def fix(request: ProjectRequest, pk: int) -> HttpResponse:
    project, failure = request.project, failure_or_404(request, pk)
    place, itself = Place(request, failure), project.failures.filter(pk=pk)
    is_reopening = "reopen" in request.POST
    with reporting(request):
        act = changes.reopen_failures if is_reopening else changes.fix_failures
        act(project=project, failures=itself, by=request.user)
        done = "Back in the queue" if is_reopening else "Marked as fixed"
        messages.success(request, f"{done}. Press u to undo.")
        return move_on(place, failure)
    return place.go(failure)


@project_view(Ability.REVIEW)
@require_POST
def undo(request: ProjectRequest) -> HttpResponse:
    place, failure = Place(request), None
    with reporting(request):
        if not (ids := changes.undo_change(project=request.project, by=request.user)):
            messages.info(request, "That has been changed again since, so it stays.")
        elif len(ids) > 1:
            messages.success(request, f"Undone for {counted(len(ids), 'item')}.")
        else:
            failure = failure_or_404(request, ids[0])
            place.tab = failure.state
    return redirect(list_url(request)) if "from_list" in request.POST else place.go(failure)
