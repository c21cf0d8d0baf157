from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from evals.scoring.fields import needed_fields
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.calibration import queries
from portal.calibration.actions import labelling
from portal.calibration.forms import LabelForm, TaskForm
from portal.calibration.models import VERDICTS, Item, Reviewer, Task
from portal.datasets.queries import inherited_fields, main_dataset
from portal.rubrics.views.lookups import rubric_or_404
from portal.rubrics.wording import lines_of
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import reporting

NOT_FOR_RATERS = ("threshold", "bands", "sees")


@project_view(Ability.REVIEW)
def new_task(request: ProjectRequest, slug: str) -> HttpResponse:
    rubric = rubric_or_404(request, slug)
    form = TaskForm(posted(request), project=request.project, initial={"reviewers": [request.user]})
    if form.is_valid():
        with reporting_to(form):
            labelling.create_task(rubric=rubric, by=request.user, **form.cleaned_data)
            return redirect("rubric_labels", request.project.slug, slug)
    return render(request, "calibration/new_task.html", {"rubric": rubric, "form": form})


def _task(request: ProjectRequest, pk: int) -> Task:
    return get_object_or_404(queries.live_tasks(request.project), pk=pk)


@project_view(Ability.REVIEW)
@require_POST
def change_task(request: ProjectRequest, pk: int) -> HttpResponse:
    task = _task(request, pk)
    if "join" in request.POST:
        labelling.join_task(task=task, by=request.user)
        return redirect(task)
    labelling.delete_task(task=task)
    return redirect("rubric_labels", request.project.slug, task.question.slug)


@project_view(Ability.REVIEW)
@never_cache
def label(request: ProjectRequest, pk: int) -> HttpResponse:
    """A label is answered with the next item, and not a redirect, to save a round trip."""
    task, user = _task(request, pk), request.user
    if not (reviewer := task.reviewers.filter(user=user).first()):
        return render(request, "calibration/no_item.html", {"task": task})
    reviewer.user = user
    with reporting(request):
        if "undo" in request.POST:
            undone = labelling.undo_label(task=task, by=user)
            item = task.items.get(transcript=undone.transcript_id)
            initial = {"turns": undone.evidence_turns, "note": undone.note}
            form = LabelForm(transcript=item.transcript, initial=initial)
            return _show(request, reviewer, item, form, undone=VERDICTS[undone.value])
        if (number := request.POST.get("item", "")).isdecimal():
            item = get_object_or_404(task.items, pk=number)
            form = LabelForm(request.POST, transcript=item.transcript)
            if not form.is_valid():
                return _show(request, reviewer, item, form)
            given = labelling.give_label(item=item, by=user, **form.cleaned_data)
            return _show(request, reviewer, given=given, saved=VERDICTS[given.value])
    return _show(request, reviewer)


def _show(
    request: ProjectRequest,
    reviewer: Reviewer,
    item: Item | None = None,
    form: LabelForm | None = None,
    **context: Any,
) -> HttpResponse:
    task, project = reviewer.task, request.project
    item = labelling.hand_out(reviewer=reviewer, preferred=item)
    done = queries.labels_in(task).filter(user=reviewer.user).count()
    context |= {"task": task, "reviewer": reviewer, "done": done}
    if not item:
        return render(request, "calibration/no_item.html", context)
    transcript, version = item.transcript, queries.wording_of(task.question)
    inherited = inherited_fields(project, main_dataset(project, [transcript.pk]))
    fields = needed_fields(version.definition, transcript.inheriting(inherited))
    context |= {
        "item": item,
        "transcript": transcript,
        "form": form or LabelForm(transcript=transcript),
        "version": version,
        "wording": [
            line for line in lines_of(version.definition) if line.name not in NOT_FOR_RATERS
        ],
        "fields": [(name.replace("_", " "), texts) for name, texts in fields.items() if texts],
        "verdicts": VERDICTS.items(),
        "total": done + max(queries.wanted_from(reviewer.user).filter(task=task).count(), 1),
        "has_seen": queries.has_seen_a_verdict(reviewer.user, version.rubric, transcript),
    }
    return render(request, "calibration/label.html", context)
