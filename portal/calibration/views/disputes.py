from collections import Counter, defaultdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.calibration.actions.meaning import post_on_case
from portal.calibration.actions.sightings import record_case_sightings
from portal.calibration.forms import PostForm
from portal.calibration.models import VERDICTS, Post
from portal.calibration.panel import Panel
from portal.rubrics.models import Rubric
from portal.rubrics.views.lookups import rubric_or_404
from portal.rubrics.wording import lines_of
from portal.runs.explaining import whole_turns
from portal.transcripts.views.single import lookup
from portal.ui.forms import posted, reporting_to
from portal.ui.paging import SHOWN_AFTER, SHOWN_BEFORE


@project_view(Ability.VIEW)
def first(request: ProjectRequest, slug: str) -> HttpResponse:
    rubric = rubric_or_404(request, slug)
    panel = Panel(rubric)
    return _go(request, rubric, next(iter(panel.open_disputes or panel.disputes), None))


def _go(request: ProjectRequest, rubric: Rubric, pk: int | None) -> HttpResponse:
    if pk:
        return redirect("labelled_case", request.project.slug, rubric.slug, pk)
    messages.success(request, "No disagreement is open.")
    return redirect("rubric_labels", request.project.slug, rubric.slug)


@project_view(Ability.VIEW)
def case(request: ProjectRequest, slug: str, pk: int) -> HttpResponse:
    rubric, transcript = rubric_or_404(request, slug), lookup(request, pk)
    if request.method == "POST":
        require(request, Ability.REVIEW)
    form, panel = PostForm(posted(request)), Panel(rubric)
    if form.is_valid():
        with reporting_to(form):
            post_on_case(rubric=rubric, transcript=transcript, by=request.user, **form.cleaned_data)
            rest = sorted(panel.open_disputes, key=lambda other: other < pk)
            return _go(
                request, rubric, next(iter(rest), None) if form.cleaned_data["verdict"] else pk
            )
    record_case_sightings(user=request.user, about=rubric, ids=[pk])
    labels = panel.labels.filter(transcript=pk).select_related("user", "question")
    tallies = defaultdict[tuple[str, int], Counter[str]](Counter)
    for label in labels.filter(user=None):
        tallies[label.question.name, 0 if label.turn is None else label.turn + 1][label.value] += 1
    before, after = (
        [each for each in panel.disputes if (each < pk) == side] for side in (True, False)
    )
    shown = [*before[-SHOWN_BEFORE:], *after[:SHOWN_AFTER]]
    named = request.project.transcripts.only("source_id", "opening", "project").in_bulk(shown)
    posts = Post.objects.filter(question__rubric=rubric, transcript=pk).select_related("author")
    context = {
        "rubric": rubric,
        "panel": panel,
        "transcript": transcript,
        "marks": whole_turns(transcript.turns, sorted(panel.marked_turns.get(pk, ()))),
        "queue": [(named[each], each in panel.settlements) for each in shown],
        "preceding": next(reversed(before), None),
        "following": next((each for each in after if each != pk), None),
        "labels": [(each, VERDICTS[each.value]) for each in labels.exclude(user=None)],
        "tallies": [(*place, tallies[place].most_common()) for place in sorted(tallies)],
        "wording": lines_of(rubric.latest.definition),
        "posts": posts,
        "settled": panel.settlements.get(pk),
        "form": form,
    }
    return render(request, "calibration/case.html", context)
