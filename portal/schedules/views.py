from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.schedules import actions
from portal.schedules.drift import drift_of
from portal.schedules.forms import ScheduleForm
from portal.ui.forms import posted, reporting_to


@project_view(Ability.VIEW)
def schedules(request: ProjectRequest) -> HttpResponse:
    every = request.project.schedules.select_related("judge", "dataset").prefetch_related("rubrics")
    listed = [(each, each.runs.first(), drift_of(each)) for each in every]
    return render(request, "schedules/list.html", {"schedules": listed})


@project_view(Ability.REVIEW)
def new_schedule(request: ProjectRequest) -> HttpResponse:
    form = ScheduleForm(posted(request), project=request.project)
    if form.is_valid():
        with reporting_to(form):
            actions.create_schedule(project=request.project, by=request.user, **form.cleaned_data)
            return redirect("schedules", request.project.slug)
    return render(request, "schedules/new.html", {"form": form})


@project_view(Ability.REVIEW)
@require_POST
def control(request: ProjectRequest, pk: int) -> HttpResponse:
    schedule = get_object_or_404(request.project.schedules, pk=pk)
    if "delete" in request.POST:
        actions.delete_schedule(schedule=schedule)
    else:
        actions.set_paused(schedule=schedule, is_paused="pause" in request.POST)
    return redirect("schedules", request.project.slug)
