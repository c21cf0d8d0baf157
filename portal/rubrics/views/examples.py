from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.rubrics.actions import examples
from portal.rubrics.forms import ExampleForm, TranscriptExampleForm, VerdictForm
from portal.rubrics.models import Example, Expectation, Rubric
from portal.rubrics.views.lookups import rubric_or_404
from portal.transcripts.sanitizing import sanitize_in_worker
from portal.transcripts.views.single import lookup
from portal.ui.forms import posted, reporting_to
from portal.workflows.approval import approve_if_ready


def _example(request: ProjectRequest, pk: int) -> Example:
    return get_object_or_404(Example, pk=pk, rubric__project=request.project)


def _back_to(rubric: Rubric) -> HttpResponse:
    approve_if_ready(rubric=rubric)
    return redirect(f"{rubric.get_absolute_url()}#examples")


@project_view(Ability.REVIEW)
@never_cache
def write(request: ProjectRequest, slug: str, pk: int | None = None) -> HttpResponse:
    """Write an example or, given one, break a copy of it."""
    rubric = rubric_or_404(request, slug)
    original = _example(request, pk).transcript if pk else None
    initial = {"expect": Expectation.FAIL} if original else {}
    form = ExampleForm(posted(request), original=original, initial=initial)
    if form.is_valid():
        with reporting_to(form):
            [sanitized] = sanitize_in_worker(request.project, [form.cleaned_data["conversation"]])
            examples.write_example(
                rubric=rubric, sanitized=sanitized, parent=original, **form.verdict
            )
            return _back_to(rubric)
    context = {
        "rubric": rubric,
        "form": form,
        "title": "Break a copy" if pk else "Write an example",
    }
    return render(request, "rubrics/example.html", context)


@project_view(Ability.REVIEW)
@never_cache
def edit(request: ProjectRequest, pk: int) -> HttpResponse:
    example = _example(request, pk)
    initial = {name: getattr(example, name) for name in VerdictForm.base_fields}
    form = ExampleForm(posted(request), original=example.transcript, initial=initial)
    if form.is_valid():
        with reporting_to(form):
            raw, sanitized = form.cleaned_data["conversation"], None
            if form.changes_words_of(example.transcript):
                [sanitized] = sanitize_in_worker(request.project, [raw])
            examples.edit_example(example=example, sanitized=sanitized, **form.verdict)
            return _back_to(example.rubric)
    context = {"rubric": example.rubric, "form": form, "title": "Edit the example"}
    return render(request, "rubrics/example.html", context)


@project_view(Ability.REVIEW)
def from_transcript(request: ProjectRequest, pk: int) -> HttpResponse:
    transcript = lookup(request, pk)
    initial = {name: request.GET.get(name) for name in ("rubric", "expect")}
    form = TranscriptExampleForm(posted(request), project=request.project, initial=initial)
    if form.is_valid():
        with reporting_to(form):
            example = examples.add_example(transcript=transcript, **form.cleaned_data)
            return _back_to(example.rubric)
    return render(request, "rubrics/from_transcript.html", {"form": form, "transcript": transcript})


@project_view(Ability.REVIEW)
@require_POST
def decide(request: ProjectRequest, pk: int) -> HttpResponse:
    example = _example(request, pk)
    if "accept" in request.POST:
        examples.accept_example(example=example)
    else:
        examples.remove_example(example=example)
        messages.success(request, "Removed the example.")
    return _back_to(example.rubric)
