from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.rubrics.actions import discussion
from portal.rubrics.forms import RemarkForm
from portal.rubrics.models import Remark, Thread
from portal.rubrics.views.lookups import version_or_404
from portal.ui.notices import reporting


def _remark(request: ProjectRequest, wording: str) -> dict[str, str]:
    form = RemarkForm(request.POST, wording=wording)
    if not form.is_valid():
        raise ValidationError(
            [error for errors in form.errors.as_data().values() for error in errors]
        )
    return form.cleaned_data


@project_view(Ability.REVIEW)
@require_POST
def start_thread(request: ProjectRequest, slug: str, number: int) -> HttpResponse:
    version = version_or_404(request, slug, number)
    steps = {str(index): step for index, step in enumerate(version.stored.get("steps", []))}
    step, chosen = steps.get(request.POST.get("step", ""), ""), request.POST.get("example", "")
    example = get_object_or_404(version.rubric.examples, pk=chosen) if chosen.isdecimal() else None
    wording = "" if example else step or version.stored.get("criteria", "")
    with reporting(request):
        said = _remark(request, wording)
        return redirect(
            discussion.start_thread(
                version=version, step=step, example=example, by=request.user, **said
            )
        )
    return redirect(version.rubric)


@project_view(Ability.REVIEW)
@require_POST
def reply(request: ProjectRequest, pk: int) -> HttpResponse:
    thread = get_object_or_404(Thread, pk=pk, version__rubric__project=request.project)
    with reporting(request):
        if request.POST.get("text", "").strip() or "reply" in request.POST:
            discussion.add_remark(thread=thread, by=request.user, **_remark(request, ""))
        if "reply" not in request.POST:
            discussion.resolve_thread(
                thread=thread, by=request.user if "resolve" in request.POST else None
            )
    return redirect(thread)


@project_view(Ability.REVIEW)
@require_POST
def accept_suggestion(request: ProjectRequest, pk: int) -> HttpResponse:
    suggestions = Remark.objects.exclude(suggestion="")
    remark = get_object_or_404(suggestions, pk=pk, thread__version__rubric__project=request.project)
    with reporting(request):
        version = discussion.accept_suggestion(remark=remark, by=request.user)
        messages.success(request, f"Version {version.number} has the new wording.")
    return redirect(remark.thread.version.rubric)
