"""The page on which a version is read, tried, discussed and approved."""

from collections import defaultdict

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evals.rubric import MetricRubric
from evals.scoring import count_humans, exact_prompt
from evals.scoring.wording import vague_wording
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.queries import roles_of
from portal.datasets.queries import inherited_fields
from portal.judges.fields import RepeatsForm
from portal.rubrics import queries, wording
from portal.rubrics.actions import versions
from portal.rubrics.actions.examples import ask_for_counterexamples
from portal.rubrics.approvals import approvals_of
from portal.rubrics.models import Thread, Version
from portal.rubrics.views.lookups import rubric_or_404, version_or_404
from portal.runs.actions import try_examples
from portal.runs.trials import trial_of
from portal.transcripts.queries import settings_of
from portal.ui.notices import is_polling, refresh, reporting
from portal.workflows.approval import review_version


@project_view(Ability.VIEW)
def workshop(request: ProjectRequest, slug: str, number: int | None = None) -> HttpResponse:
    version = version_or_404(request, slug, number)
    rubric, trial = version.rubric, trial_of(version)
    progress = trial.run and trial.run.progress
    if is_polling(request) and not (progress or rubric.is_proposing):
        return refresh()
    threads = _threads_by_place(version)
    steps = version.stored.get("steps", [])
    approvals, roles = approvals_of(version), roles_of(request.user, request.project)
    has_reviewed = any(each.reviewer == request.user for each in approvals.reviews)
    previous = rubric.versions.filter(number=version.number - 1).first()
    context = {
        "rubric": rubric,
        "version": version,
        "changes": previous and wording.changes_between(previous.definition, version.definition),
        "fills_no_seat": not (has_reviewed or approvals.wait_for(request.user, roles)),
        "latest": rubric.latest,
        "lines": wording.lines_of(version.definition),
        "steps": [(step, threads.pop(step, [])) for step in steps],
        "steps_lag": queries.steps_lag_behind(version),
        "advice": vague_wording(version.definition),
        "trial": trial,
        "progress": progress,
        "examples": [(each, threads.pop(each.example.pk, [])) for each in trial.examples],
        "proposals": queries.examples_of(rubric).filter(is_proposed=True),
        "threads": sorted((t for group in threads.values() for t in group), key=lambda t: t.pk),
        "approvals": approvals,
        "try_form": RepeatsForm(initial={"judge": trial.run and trial.run.judge_id}),
        "members": request.project.memberships.values_list("user__name", flat=True),
    }
    return render(request, "rubrics/workshop.html", context)


def _threads_by_place(version: Version) -> dict[str | int, list[Thread]]:
    """By a step's wording or an example's id. Whatever has lost its place goes with the rest."""
    threads = Thread.objects.filter(
        version__rubric=version.rubric, version__number__lte=version.number
    )
    threads = threads.select_related("version", "resolved_by")
    places = defaultdict[str | int, list[Thread]](list)
    for thread in threads.prefetch_related("remarks__author", "remarks__accepted_in"):
        places[thread.example_id or thread.step].append(thread)
    return places


@project_view(Ability.REVIEW)
@require_POST
def try_it(request: ProjectRequest, slug: str, number: int) -> HttpResponse:
    version, form = version_or_404(request, slug, number), RepeatsForm(request.POST)
    with reporting(request):
        if not form.is_valid():
            raise ValidationError("That judge is no longer there. Choose another.")
        judge = form.cleaned_data["judge"]
        if "propose" in request.POST and judge:
            ask_for_counterexamples(rubric=version.rubric, judge=judge)
        else:
            try_examples(version=version, by=request.user, **form.cleaned_data)
    page = version.rubric if version == version.rubric.latest else version
    return redirect(f"{page.get_absolute_url()}#examples")


@project_view(Ability.REVIEW)
@require_POST
def review(request: ProjectRequest, slug: str, number: int) -> HttpResponse:
    version = version_or_404(request, slug, number)
    action, text = request.POST.get("action"), request.POST.get("text", "").strip()
    with reporting(request):
        text = forms.CharField(required=False, max_length=10_000).clean(text)
        if action == "request":
            versions.request_review(version=version)
        elif action == "changes" and not text:
            raise ValidationError("Say what should change.")
        elif action in ("approve", "changes"):
            review_version(
                version=version, approves=action == "approve", text=text, by=request.user
            )
        elif action == "restore":
            restored = versions.restore_version(version=version, by=request.user)
            messages.success(request, f"Version {restored.number} says what version {number} did.")
        elif action in ("retire", "revive"):
            versions.set_retired(rubric=version.rubric, is_retired=action == "retire")
    return redirect(version.rubric)


@project_view(Ability.VIEW)
def history(request: ProjectRequest, slug: str) -> HttpResponse:
    rubric = rubric_or_404(request, slug)
    every = list(rubric.versions.select_related("author"))
    numbered = {str(version.number): version for version in every}
    after = numbered.get(request.GET.get("to", ""), every[0])
    before = numbered.get(request.GET.get("from", "")) or numbered.get(str(after.number - 1), after)
    context = {
        "rubric": rubric,
        "latest": every[0],
        "versions": every,
        "before": before,
        "after": after,
        "changes": wording.changes_between(before.definition, after.definition),
    }
    return render(request, "rubrics/history.html", context)


@project_view(Ability.VIEW)
def prompt(request: ProjectRequest, slug: str, number: int, pk: int) -> HttpResponse:
    version = version_or_404(request, slug, number)
    transcript = get_object_or_404(request.project.transcripts, pk=pk)
    inherited, humans = (
        inherited_fields(request.project, None),
        settings_of(request.project).score_humans,
    )
    if (chosen := request.GET.get("result", "")).isdecimal():  # As it was for that result.
        result = get_object_or_404(transcript.results, pk=chosen)
        transcript.fields = result.fields
        inherited, humans = result.run.inherited_fields, result.run.score_humans
    conversation = transcript.inheriting(inherited)
    conversation = count_humans(conversation) if humans else conversation
    context = {
        "version": version,
        "transcript": transcript,
        "is_first_of_several": isinstance(version.definition, MetricRubric),
        "prompt": not version.lacks_steps and exact_prompt(version.definition, conversation),
    }
    return render(request, "rubrics/prompt.html", context)
