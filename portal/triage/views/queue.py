from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import render

from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.accounts.models import User
from portal.modes.queries import grouping_of
from portal.runs.explaining import whole_turns
from portal.runs.views.results import result_context
from portal.transcripts.actions import add_comment
from portal.transcripts.forms import CommentForm
from portal.transcripts.views.single import lookup
from portal.triage.actions.changes import change_failures
from portal.triage.actions.claims import claim_failure
from portal.triage.actions.sightings import record_items_seen
from portal.triage.forms import OwnershipForm
from portal.triage.models import STATES, Cause, Failure, Lane
from portal.triage.views.place import Place, failure_or_404
from portal.ui.forms import posted
from portal.ui.paging import neighbourhood

LISTED = (
    *("project", "score", "cause", "decided_at", "is_regression", "rubric__name", "assignee__name"),
    *("transcript__opening", "result__score", "result__run__judge__failed_check"),
    "result__version__stored",
)


@project_view(Ability.VIEW)
def queue(request: ProjectRequest) -> HttpResponse:
    """Open the first item. Without a tab, stay `near` one if the filters leave anything in it."""
    place = Place(request)
    counts = place.form.counts()
    wanted = [request.GET.get("near", ""), *(STATES if place.form.given else Lane.values)]
    place.tab = place.tab or next((tab for tab in wanted if counts.get(tab)), Lane.FAILED)
    if first := place.take():
        return place.go(first)
    has_history = any(counts.values()) or request.project.runs.exists()
    return render(request, "triage/empty.html", place.frame(counts) | {"has_history": has_history})


@project_view(Ability.VIEW)
def step(request: ProjectRequest, pk: int, backwards: bool) -> HttpResponse:
    failure = failure_or_404(request, pk)
    place = Place(request, failure)
    if not (neighbour := place.take(failure, backwards=backwards)):
        messages.info(request, "The rest in that direction are with other people.")
    return arrive(place, neighbour) if neighbour else place.go(failure)


def move_on(place: Place, failure: Failure) -> HttpResponse:
    following = place.take(failure) or place.take(failure, backwards=True)
    return arrive(place, following) if following else place.go(None)


def arrive(place: Place, taken: Failure) -> HttpResponse:
    """A key press gets the item at once, since a redirect would take a third as long again."""
    if "HX-Request" not in place.request.headers:
        return place.go(taken)
    response = _show(place, taken, holder=place.request.user)
    response["HX-Push-Url"] = place.url(taken)
    return response


@project_view(Ability.VIEW)
def failure(request: ProjectRequest, pk: int) -> HttpResponse:
    if request.method == "POST":
        require(request, Ability.REVIEW)
    user, failure = request.user, failure_or_404(request, pk)
    place = Place(request, failure)
    holder = claim_failure(failure=failure, by=user) if place.hands_out else user
    return _show(place, failure, holder=holder)


def _show(place: Place, failure: Failure, *, holder: User) -> HttpResponse:
    request = place.request
    project, user, explanation = request.project, request.user, explanation_of(request, failure)
    transcript = explanation["transcript"]
    comment = CommentForm(posted(request, "comment"), transcript=transcript)
    initial = {"assignee": failure.assignee, "ticket": failure.ticket}
    ownership = OwnershipForm(posted(request, "assign"), project=project, initial=initial)
    if comment.is_valid():
        add_comment(transcript=transcript, by=user, **comment.cleaned_data)
        return place.go(failure)
    if ownership.is_valid():
        assignee, ticket = (ownership.cleaned_data[name] for name in ("assignee", "ticket"))
        columns = {"assignee_id": assignee and assignee.pk, "ticket": ticket}
        change_failures(
            project=project, failures=project.failures.filter(pk=failure.pk), by=user, **columns
        )
        return place.go(failure)
    rows = Failure.objects.select_related(
        "rubric", "assignee", "transcript", "result__run__judge", "result__version"
    )
    around = neighbourhood(place.form.failures(place.tab), failure, rows=rows.only(*LISTED))
    record_items_seen(user=user, failures=around.rows)
    context = {
        "failure": failure,
        "holder": holder,
        "queue": around,
        "causes": Cause.choices,
        "grouping": grouping_of(failure),
        "has_reduction": failure.regression_case_id or failure.reductions.exists(),
        "comments": list(transcript.comments.select_related("author")),
        "comment": comment,
        "ownership": ownership,
    }
    frame = place.frame(place.form.counts())
    return render(request, "triage/failure.html", context | frame | explanation)


def explanation_of(request: ProjectRequest, failure: Failure) -> dict[str, Any]:
    if failure.result_id:
        return result_context(request, failure.result_id, corrected=failure.turns)
    record_items_seen(user=request.user, failures=[failure])
    transcript = lookup(request, failure.transcript_id)
    return {"transcript": transcript, "marks": whole_turns(transcript.turns, failure.turns)}
