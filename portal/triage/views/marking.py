"""What people add to the queue, and what they take out of it."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.links import shareable_url
from portal.rubrics.forms import TurnsForm
from portal.transcripts.queries import settings_of
from portal.transcripts.views.single import lookup
from portal.triage.actions.changes import change_failures
from portal.triage.actions.queueing import draw_spot_checks, flag_transcript
from portal.triage.bug_report import bug_report
from portal.triage.forms import FlagForm
from portal.triage.models import Lane
from portal.triage.views.place import Place, failure_or_404
from portal.triage.views.queue import explanation_of
from portal.ui.forms import posted
from portal.ui.notices import reporting


@project_view(Ability.REVIEW)
def flag(request: ProjectRequest, pk: int) -> HttpResponse:
    transcript = lookup(request, pk)
    form = FlagForm(posted(request), transcript=transcript)
    if form.is_valid():
        return redirect(
            flag_transcript(transcript=transcript, by=request.user, **form.cleaned_data)
        )
    return render(request, "triage/flag.html", {"form": form, "transcript": transcript})


@project_view(Ability.REVIEW)
def correct(request: ProjectRequest, pk: int) -> HttpResponse:
    project, failure = request.project, failure_or_404(request, pk)
    context = explanation_of(request, failure)
    marked = sorted({mark.turn for mark in context["marks"]})
    form = TurnsForm(posted(request), transcript=context["transcript"], initial={"turns": marked})
    if form.is_valid():
        itself = project.failures.filter(pk=pk)
        change_failures(project=project, failures=itself, by=request.user, **form.cleaned_data)
        return Place(request, failure).go(failure)
    return render(request, "triage/correct.html", context | {"form": form, "failure": failure})


@project_view(Ability.REVIEW)
@require_POST
def spot_check(request: ProjectRequest) -> HttpResponse:
    place = Place(request)
    with reporting(request):
        rubric = place.form.cleaned_data.get("rubric")
        count = draw_spot_checks(project=request.project, rubric=rubric)
        messages.success(request, f"Drew {count} at random from the passes.")
        place.tab = Lane.SPOT_CHECK
        place.form.cleaned_data = {"rubric": rubric}  # The other filters would hide them.
    return place.go(None)


@project_view(Ability.REVIEW)
def report(request: ProjectRequest, pk: int) -> HttpResponse:
    failure = failure_or_404(request, pk)
    explanation, markdown = explanation_of(request, failure), ""
    if not settings_of(request.project).holds(failure.transcript):
        url = shareable_url(request, failure.get_absolute_url())
        markdown = bug_report(failure, explanation["marks"], url)
    return render(request, "triage/_report.html", {"markdown": markdown})
