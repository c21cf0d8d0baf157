"""The queue as a table, where many items change at once."""

from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.queries import reviewers
from portal.triage.actions import changes
from portal.triage.actions.sightings import record_items_seen
from portal.triage.forms import OwnershipForm, QueueForm
from portal.triage.models import Cause, Change, Failure
from portal.ui.notices import reporting
from portal.ui.paging import page_of
from portal.ui.templatetags.ui import counted


def list_url(request: ProjectRequest) -> str:
    query = QueueForm(request.GET, project=request.project).given
    name, args = ("mode", [query.pop("mode")]) if "mode" in query else ("failures", [])
    return reverse(name, args=[request.project.slug, *args], query=query)


def list_context(request: ProjectRequest, form: QueueForm) -> dict[str, Any]:
    """What `triage/_table.html` needs."""
    listed = form.failures(form.cleaned_data.get("tab", ""))
    rows = request.project.failures.select_related(
        "rubric", "assignee", "transcript", "result__run__judge", "result__version"
    ).defer("transcript__stored_turns", "transcript__search_text", "transcript__trail")
    page = page_of(request, listed, rows)
    record_items_seen(user=request.user, failures=list(page))
    people = reviewers(request.project)
    return {"form": form, "page": page, "causes": Cause.choices, "people": people}


def selected(request: ProjectRequest) -> QuerySet[Failure]:
    """The rows that are ticked or, if none is, everything that the filters match."""
    form = QueueForm(request.GET, project=request.project)
    if form.errors:  # Leaving a filter out, as the pages do, would widen the change.
        raise ValidationError("A filter names something that is gone, so nothing was changed.")
    failures = form.failures(form.cleaned_data["tab"])
    ids = [forms.IntegerField().clean(pk) for pk in request.POST.getlist("id")]
    return failures.filter(pk__in=ids) if ids else failures


@project_view(Ability.VIEW)
def failures(request: ProjectRequest) -> HttpResponse:
    form = QueueForm(request.GET, project=request.project)
    if form.cleaned_data.get("mode"):
        return redirect(list_url(request))
    return render(request, "triage/list.html", list_context(request, form))


@project_view(Ability.REVIEW)
@require_POST
def change(request: ProjectRequest) -> HttpResponse:
    with reporting(request):
        done, change = _apply(request, selected(request))
        messages.success(request, f"{done} {counted(change.size, 'item')}. Press u to undo.")
    return redirect(list_url(request))


def _apply(request: ProjectRequest, failures: QuerySet[Failure]) -> tuple[str, Change]:
    asked = request.POST
    scope: dict[str, Any] = {"project": request.project, "by": request.user}
    if (cause := asked.get("cause")) in Cause.values:
        if "id" not in asked:  # A sweeping decision leaves those that were made one by one.
            failures = failures.filter(decided_at=None)
        return "Decided", changes.decide_failures(failures=failures, cause=str(cause), **scope)
    if "fix" in asked:
        return "Marked as fixed:", changes.fix_failures(failures=failures, **scope)
    if "reopen" in asked:
        return "Put back in the queue:", changes.reopen_failures(failures=failures, **scope)
    form = OwnershipForm(asked, project=request.project)
    if "assignee" in asked and "assignee" not in form.errors:
        pk = getattr(form.cleaned_data["assignee"], "pk", None)
        return "Assigned", changes.change_failures(failures=failures, assignee_id=pk, **scope)
    if form.is_valid() and (ticket := form.cleaned_data["ticket"]):
        return "Linked", changes.change_failures(failures=failures, ticket=ticket, **scope)
    raise ValidationError("Choose a cause or a member, or give a ticket's full link.")
