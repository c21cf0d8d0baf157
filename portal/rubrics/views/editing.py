from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evals.rubric import KINDS
from evals.scoring.starters import starters
from evals.scoring.wording import remarks_on
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.judges.fields import JudgeForm
from portal.rubrics import editor, queries, wording
from portal.rubrics.actions.files import store_examples
from portal.rubrics.actions.versions import (
    EditConflictError,
    create_rubric,
    rename_rubric,
    revise_rubric,
)
from portal.rubrics.drafting import ask_for_steps
from portal.rubrics.forms import RubricForm
from portal.rubrics.literals import refuse_lost_literals
from portal.rubrics.models import Rubric, Version
from portal.rubrics.views.lookups import rubric_or_404
from portal.transcripts.sanitizing import sanitize_in_worker
from portal.ui.forms import posted, reporting_to


@project_view(Ability.REVIEW)
def choose(request: ProjectRequest) -> HttpResponse:
    kinds = {kind: name for name, kind in reversed(KINDS.items())}
    cards = [
        {
            "name": kinds[kind],
            "label": kind.label,
            "about": kind.description,
            "judged": kind.needs_judge,
        }
        for kind in dict.fromkeys(KINDS.values())
    ]
    return render(request, "rubrics/choose.html", {"starters": starters(), "kinds": cards})


@project_view(Ability.REVIEW)
def create(request: ProjectRequest, start: str) -> HttpResponse:
    """`start` is a kind, or an answer to "what goes wrong?"."""
    project = request.project
    starter = next((each for each in starters() if each.key == start), None)
    if starter:
        file = starter.file
        form = RubricForm(
            posted(request), kind=type(file.rubric), start=file.rubric, name=file.name
        )
    elif start in KINDS:
        form = RubricForm(posted(request), kind=KINDS[start], start=None)
    else:
        raise Http404
    if form.is_valid():
        with reporting_to(form):
            refuse_lost_literals(project, form.definition, sanitize_in_worker)
            raws = [each.conversation for each in starter.file.examples] if starter else []
            sanitized = sanitize_in_worker(project, raws)
            with transaction.atomic():
                rubric = create_rubric(
                    project=project,
                    name=form.cleaned_data["name"],
                    definition=form.definition,
                    caveat=starter.does_not_prove if starter else "",
                    by=request.user,
                )
                if starter:
                    store_examples(rubric, starter.file, sanitized)
            return redirect(rubric)
    return _editor(request, form, starter=starter, examples=starter and starter.file.examples)


@project_view(Ability.REVIEW)
def edit(request: ProjectRequest, slug: str) -> HttpResponse:
    rubric = rubric_or_404(request, slug)
    number = request.POST.get("base", "")
    base = (
        get_object_or_404(rubric.versions, number=number) if number.isdecimal() else rubric.latest
    )
    start = base.definition
    form = RubricForm(
        posted(request), kind=type(start), start=start, name=rubric.name, base=base.number
    )
    if form.is_valid():
        try:
            with reporting_to(form):
                refuse_lost_literals(request.project, form.definition, sanitize_in_worker)
                note, name = form.cleaned_data["note"], form.cleaned_data["name"]
                revise_rubric(
                    rubric=rubric,
                    definition=form.definition,
                    note=note,
                    base=base.number,
                    by=request.user,
                )
                if name != request.POST.get("name_was"):
                    rename_rubric(rubric=rubric, name=name)
                return redirect(rubric)
        except EditConflictError:
            return _merged(request, rubric, base, form)
    return _editor(request, form, rubric=rubric, examples=queries.accepted_examples(rubric))


def _merged(
    request: ProjectRequest, rubric: Rubric, base: Version, mine: RubricForm
) -> HttpResponse:
    theirs = rubric.latest
    values, clashes = wording.merge(base.definition, theirs.definition, mine.definition)
    typed = {name: mine.cleaned_data[name] for name in ("name", "note")}
    if typed["name"] == request.POST.get("name_was"):
        typed["name"] = rubric.name
    start = theirs.definition
    form = RubricForm(None, kind=type(start), start=start, base=theirs.number, **values, **typed)
    shown = editor.initial_for(start)
    conflict = {
        "version": theirs,
        "changes": wording.changes_between(base.definition, start),
        "clashes": [(form[name], form.fields[name].prepare_value(shown[name])) for name in clashes],
        # If the kind itself was changed, the form has no place for what was typed.
        "displaced": type(start) is not mine.kind and wording.lines_of(mine.definition),
    }
    examples = queries.accepted_examples(rubric)
    return _editor(request, form, rubric=rubric, examples=examples, conflict=conflict)


def _editor(request: ProjectRequest, form: RubricForm, **context: Any) -> HttpResponse:
    kind = {"label": form.kind.label, "description": form.kind.description}
    context |= {"form": form, "kind": kind, "judges": JudgeForm()}
    return render(request, "rubrics/edit.html", context)


@project_view(Ability.REVIEW)
@require_POST
def advise(request: ProjectRequest) -> HttpResponse:
    texts = (request.POST.get(name, "")[:20_000] for name in ("criteria", "steps", "applies_when"))
    remarks = {remark.words.lower(): remark for text in texts for remark in remarks_on(text)}
    return render(request, "rubrics/_advice.html", {"advice": remarks.values()})


@project_view(Ability.REVIEW)
@require_POST
def draft(request: ProjectRequest) -> HttpResponse:
    judges, criteria = JudgeForm(request.POST), request.POST.get("criteria", "").strip()[:4000]
    try:
        if not criteria:
            raise ValidationError("Say what a pass looks like first.")
        if not (judges.is_valid() and judges.cleaned_data["judge"]):
            raise ValidationError("This needs a judge. An instance administrator can add one.")
        context: dict[str, Any] = {"steps": ask_for_steps(criteria, judges.cleaned_data["judge"])}
    except ValidationError as error:
        context = {"error": error}
    return render(request, "rubrics/_drafted.html", context)
