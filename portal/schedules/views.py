from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.runs.models import Run
from portal.schedules import actions
from portal.schedules.drift import drift_of
from portal.schedules.forms import ScheduleForm
from portal.ui.forms import posted, reporting_to

SHOWN_RUNS = 30


@project_view(Ability.VIEW)
def schedules(request: ProjectRequest) -> HttpResponse:
    runs = Run.objects.select_related("project").prefetch_related("versions__rubric")[:SHOWN_RUNS]
    every = request.project.schedules.select_related("judge", "dataset").prefetch_related(
        "rubrics", Prefetch("runs", runs, to_attr="latest")
    )
    listed = [(each, next(iter(each.latest), None), drift_of(each, each.latest)) for each in every]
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
