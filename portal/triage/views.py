from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.runs.views.results import result_context
from portal.triage import actions
from portal.triage.forms import DECIDED, TABS, DecisionForm, QueueForm
from portal.triage.models import Cause, Failure, Lane
from portal.ui.paging import neighbourhood

UNDO = "decided_failures"
UNDO_DEPTH = 20


def _go(request: ProjectRequest, failure: Failure | None, tab: str) -> HttpResponse:
    name, args = ("failure", [failure.pk]) if failure else ("triage", [])
    query = request.GET.dict() | {"tab": tab}
    return redirect(reverse(name, args=[request.project.slug, *args], query=query))


def _tab(form: QueueForm, failure: Failure) -> str:
    return str(form.cleaned_data.get("tab") or (DECIDED if failure.decided_at else failure.lane))


def _frame(form: QueueForm, tab: str, counts: dict[str, int]) -> dict[str, Any]:
    tabs = [(name, label, counts[name]) for name, label in TABS.items()]
    return {"form": form, "tab": tab, "tabs": tabs}


@project_view(Ability.VIEW)
def queue(request: ProjectRequest) -> HttpResponse:
    form = QueueForm(request.GET, project=request.project)
    counts = form.counts()
    tab = form.cleaned_data.get("tab") or next((n for n in Lane.values if counts[n]), Lane.FAILED)
    if first := form.failures(tab).first():
        return _go(request, first, tab)
    context = _frame(form, tab, counts) | {"has_runs": request.project.runs.exists()}
    return render(request, "triage/empty.html", context)


@project_view(Ability.VIEW)
def failure(request: ProjectRequest, pk: int) -> HttpResponse:
    form = QueueForm(request.GET, project=request.project)
    failure = get_object_or_404(request.project.failures.select_related("decided_by"), pk=pk)
    tab = _tab(form, failure)
    listed = form.failures(tab).select_related("rubric", "transcript")
    shown = ("project", "lane", "cause", "rubric__name", "transcript__opening")
    context = {
        "failure": failure,
        "queue": neighbourhood(listed, failure, only=shown),
        "causes": Cause.choices,
        **_frame(form, tab, form.counts()),
        **result_context(request, failure.result_id),
    }
    return render(request, "triage/failure.html", context)


@project_view(Ability.REVIEW)
@require_POST
def decide(request: ProjectRequest, pk: int) -> HttpResponse:
    form, decision = QueueForm(request.GET, project=request.project), DecisionForm(request.POST)
    failure = get_object_or_404(request.project.failures, pk=pk)
    tab = _tab(form, failure)
    if not decision.is_valid():
        return _go(request, failure, tab)
    around = neighbourhood(form.failures(tab), failure, only=())
    actions.decide_failure(failure=failure, by=request.user, **decision.cleaned_data)
    earlier = failure.cause if failure.decided_at else ""
    request.session[UNDO] = [*request.session.get(UNDO, []), (pk, earlier)][-UNDO_DEPTH:]
    messages.success(request, f"{decision.cleaned_data['cause'].label}. Press u to undo.")
    return _go(request, around.following or around.preceding, tab)


@project_view(Ability.REVIEW)
@require_POST
def undo(request: ProjectRequest) -> HttpResponse:
    *request.session[UNDO], (pk, earlier) = request.session.get(UNDO) or [(0, "")]
    if not (failure := request.project.failures.filter(pk=pk, decided_by=request.user).first()):
        messages.info(request, "There is nothing to undo.")
        return _go(request, None, request.GET.get("tab", ""))
    if earlier:
        actions.decide_failure(failure=failure, cause=Cause(earlier), by=request.user)
    else:
        actions.reopen_failure(failure=failure)
    return _go(request, failure, DECIDED if earlier else failure.lane)
