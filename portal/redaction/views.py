from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.redaction import actions
from portal.redaction.forms import PolicyForm, RemovalForm
from portal.transcripts import queries
from portal.transcripts.actions import mark_reviewed, mark_unreviewed
from portal.transcripts.models import Transcript
from portal.transcripts.sanitizing import sanitize_in_worker
from portal.transcripts.views.single import lookup
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import is_polling, refresh
from portal.ui.paging import neighbourhood
from portal.workflows.removal import remove_value

LAST_REVIEWED = "last_reviewed"


@project_view(Ability.REVIEW)
def start(request: ProjectRequest) -> HttpResponse:
    project = request.project
    if first := queries.least_certain(project).values_list("pk", flat=True).first():
        return redirect("review_redaction", project.slug, first)
    context = {"has_transcripts": project.transcripts.exists()}
    return render(request, "redaction/done.html", context)


@project_view(Ability.REVIEW)
@never_cache
def review(request: ProjectRequest, pk: int) -> HttpResponse:
    project, transcript = request.project, lookup(request, pk)
    form = RemovalForm(posted(request))
    if form.is_valid():
        with reporting_to(form):
            everywhere = "everywhere" in request.POST
            remove_value(
                transcript=transcript, everywhere=everywhere, by=request.user, **form.cleaned_data
            )
            scope = "here, and on its way out everywhere else" if everywhere else "with its copies"
            messages.success(request, f"Removed {scope}.")
            return redirect("review_redaction", project.slug, pk)
    waiting = queries.least_certain(project)
    last = (
        project.transcripts.filter(pk=request.session.get(LAST_REVIEWED, 0)).exclude(pk=pk).first()
    )
    context = {
        "already_read": [turn for turn in last.turns if turn.role == "system"] if last else [],
        "transcript": transcript,
        "form": form,
        "queue": neighbourhood(
            waiting,
            transcript,
            rows=Transcript.objects.only("opening", "source_id", "uncovered_language"),
        ),
        "is_held": queries.settings_of(project).holds(transcript),
        "sweep": project.sweeps.filter(ended_at=None).first(),
    }
    return render(request, "redaction/review.html", context)


@project_view(Ability.REVIEW)
@require_POST
def mark(request: ProjectRequest, pk: int) -> HttpResponse:
    project, transcript = request.project, lookup(request, pk)
    following = neighbourhood(
        queries.least_certain(project), transcript, rows=Transcript.objects.only("project")
    ).following
    mark_reviewed(transcripts=project.transcripts.filter(pk=pk), by=request.user)
    request.session[LAST_REVIEWED] = pk
    if following:
        return redirect("review_redaction", project.slug, following.pk)
    return redirect("redaction", project.slug)


@project_view(Ability.REVIEW)
@require_POST
def undo(request: ProjectRequest) -> HttpResponse:
    pk = request.session.pop(LAST_REVIEWED, None)
    last = request.project.transcripts.filter(pk=pk)
    if not last.exists():
        messages.info(request, "There is nothing to undo.")
        return redirect("redaction", request.project.slug)
    mark_unreviewed(transcripts=last)
    return redirect("review_redaction", request.project.slug, pk)


@project_view(Ability.MANAGE)
@never_cache
def policy(request: ProjectRequest) -> HttpResponse:
    project, tried = request.project, None
    sweep = project.sweeps.first()
    if is_polling(request) and not (sweep and sweep.progress):
        return refresh()
    form = PolicyForm(posted(request), settings=queries.settings_of(project))
    if form.is_valid():
        if "try" not in request.POST:
            required = form.cleaned_data["require_review"]
            actions.change_policy(project=project, policy=form.policy, require_review=required)
            messages.success(request, "Saved. The policy holds for everything that comes in now.")
            return redirect("policy", project.slug)
        with reporting_to(form):
            [tried] = sanitize_in_worker(project, [form.sample_conversation], form.policy)
    context = {
        "form": form,
        "tried": tried,
        "sweep": sweep,
        "removed": project.removed_values.filter(family=None).select_related("by").order_by("-pk"),
    }
    return render(request, "redaction/policy.html", context)


@project_view(Ability.MANAGE)
@require_POST
def sweep(request: ProjectRequest) -> HttpResponse:
    if "cancel" in request.POST:
        actions.cancel_sweep(project=request.project)
    else:
        actions.begin_sweep(project=request.project, resanitizes=True)
    return redirect("policy", request.project.slug)


@project_view(Ability.MANAGE)
@require_POST
def forget(request: ProjectRequest, pk: int) -> HttpResponse:
    actions.forget_value(value=get_object_or_404(request.project.removed_values, pk=pk))
    messages.success(request, "Later imports keep that value. What was rewritten stays so.")
    return redirect("policy", request.project.slug)
