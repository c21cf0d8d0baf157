from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from portal.accounts.access import Ability, ProjectRequest
from portal.triage import queries
from portal.triage.actions.claims import claim_first
from portal.triage.forms import QueueForm
from portal.triage.models import STATES, Failure, Lane


def failure_or_404(request: ProjectRequest, pk: int) -> Failure:
    return get_object_or_404(request.project.failures.select_related("rubric"), pk=pk)


class Place:
    """Where a person is in the queue: the filters of the URL, and one tab."""

    def __init__(self, request: ProjectRequest, failure: Failure | None = None) -> None:
        self.request, self.form = request, QueueForm(request.GET, project=request.project)
        self.tab: str = self.form.cleaned_data.get("tab") or (failure.state if failure else "")

    @property
    def hands_out(self) -> bool:
        """Whether what the person opens is theirs alone."""
        return self.tab in Lane.values and Ability.REVIEW in self.request.abilities

    def take(self, after: Failure | None = None, *, backwards: bool = False) -> Failure | None:
        user = self.request.user
        queue: QuerySet[Failure] = (
            self.form.failures_for(user, self.tab)
            if self.hands_out
            else self.form.failures(self.tab)
        )
        queue = queries.beyond(queue, after, backwards=backwards) if after else queue
        return claim_first(queue=queue, by=user) if self.hands_out else queue.first()

    def url(self, failure: Failure | None) -> str:
        name, args = ("failure", [failure.pk]) if failure else ("triage", [])
        query = self.form.given | ({"tab": self.tab} if self.tab else {})
        return reverse(name, args=[self.request.project.slug, *args], query=query)

    def go(self, failure: Failure | None) -> HttpResponse:
        return redirect(self.url(failure))

    def frame(self, counts: dict[str, int]) -> dict[str, Any]:
        tabs = [(name, label, counts[name]) for name, label in STATES.items()]
        return {"form": self.form, "tab": self.tab, "tabs": tabs, "total": counts[self.tab]}
