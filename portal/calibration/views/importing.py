from collections import Counter

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.meaning import delete_question, interpret_question
from portal.calibration.actions.sightings import record_case_sightings
from portal.calibration.forms import ImportForm, MeaningForm
from portal.calibration.models import Question
from portal.calibration.panel import agreement_on, values_by_place
from portal.calibration.views.overview import agreement_context
from portal.ui.forms import posted, reporting_to

SHOWN_PLACES = 25


@project_view(Ability.REVIEW)
@never_cache
def upload(request: ProjectRequest) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None, project=request.project)
    receipt = None
    if form.is_valid():
        with reporting_to(form):
            file, dataset = form.cleaned_data["file"].file, form.cleaned_data["dataset"]
            receipt = import_labels(project=request.project, file=file, dataset=dataset)
    return render(request, "calibration/import.html", {"form": form, "receipt": receipt})


def _question(request: ProjectRequest, pk: int) -> Question:
    return get_object_or_404(request.project.questions, pk=pk, is_imported=True)


@project_view(Ability.VIEW)
def question(request: ProjectRequest, pk: int) -> HttpResponse:
    question = _question(request, pk)
    if request.method == "POST":
        require(request, Ability.REVIEW)
    form = MeaningForm(posted(request), question=question)
    if form.is_valid():
        interpret_question(question=question, **form.meaning)
        if rubric := form.cleaned_data["rubric"]:
            return redirect("rubric_labels", request.project.slug, rubric.slug)
        return redirect(question)
    places = values_by_place(question)
    context = {"question": question, "form": form, "size": sum(map(len, places.values()))}
    if "differences" in request.GET:
        tallies = {place: Counter(said.values()) for place, said in places.items()}
        differing = [place for place, tally in tallies.items() if len(tally) > 1]
        differing.sort(key=lambda p: (max(tallies[p].values()) / tallies[p].total(), p[0]))
        ids = [transcript for transcript, _ in differing[:SHOWN_PLACES]]
        record_case_sightings(user=request.user, about=question, ids=ids)
        named = request.project.transcripts.only("source_id", "project").in_bulk(ids)
        context["differences"] = [
            (named[pk], None if turn is None else turn + 1, tallies[pk, turn].most_common())
            for pk, turn in differing[:SHOWN_PLACES]
        ]
    context |= agreement_context(agreement_on(question, places))
    return render(request, "calibration/question.html", context)


@project_view(Ability.MANAGE)
@require_POST
def delete(request: ProjectRequest, pk: int) -> HttpResponse:
    delete_question(question=_question(request, pk))
    messages.success(request, "The question and its labels are deleted.")
    return redirect("labels", request.project.slug)
