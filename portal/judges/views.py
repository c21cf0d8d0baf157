import asyncio

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from evals.judge import ping
from portal.accounts.access import SignedInRequest, instance_admin_view
from portal.accounts.queries import projects_of
from portal.embedded import local_judge
from portal.judges import actions
from portal.judges.forms import EndpointForm, LocalModelForm
from portal.judges.models import Activity, Judge, Source
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import is_polling, refresh, reporting

OFFERED_PROJECTS = 3


def judges(request: SignedInRequest) -> HttpResponse:
    usable = Judge.objects.none()
    with reporting(request):
        usable = actions.usable_judges()
    return render(request, "judges/list.html", {"judges": usable})


def judge(request: SignedInRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk)
    if is_polling(request) and not judge.progress:
        return refresh()
    is_missing = judge.source == Source.LOCAL and not local_judge.is_installed(judge.model)
    newest = projects_of(request.user).order_by("-pk")[:OFFERED_PROJECTS]
    context = {"judge": judge, "is_missing": is_missing, "projects": newest}
    return render(request, "judges/judge.html", context)


@instance_admin_view
@never_cache
def endpoint(request: SignedInRequest, pk: int | None = None) -> HttpResponse:
    editable = Judge.objects.filter(source=Source.ENDPOINT, is_retired=False)
    judge = get_object_or_404(editable, pk=pk) if pk else None
    form, answered = EndpointForm(posted(request), judge=judge), False
    if form.is_valid():
        with reporting_to(form):
            if "test" not in request.POST:
                return redirect(actions.save_endpoint(judge=judge, **form.cleaned_data))
            if problem := asyncio.run(ping(form.settings_to_test())):
                form.add_error(None, problem)
            answered = not problem
    return render(request, "judges/endpoint.html", {"form": form, "answered": answered})


@instance_admin_view
def local(request: SignedInRequest) -> HttpResponse:
    form = LocalModelForm(posted(request))
    if form.is_valid() and "confirmed" in request.POST:
        judge = actions.local_judge_for(model=form.cleaned_data["model"])
        actions.begin_activity(judge=judge, activity=Activity.INSTALLING)
        return redirect(judge)
    suggestions = {"Recommended": local_judge.RECOMMENDED, "For trying the flow": local_judge.SMALL}
    return render(request, "judges/local.html", {"form": form, "suggestions": suggestions})


@instance_admin_view
@require_POST
def act(request: SignedInRequest, pk: int) -> HttpResponse:
    judge = get_object_or_404(Judge, pk=pk, is_retired=False)
    match request.POST.get("action"):
        case "remove":
            actions.retire_judge(judge=judge)
            messages.success(request, f"Removed {judge} and its key. Its results stay.")
            return redirect("judges")
        case "cancel":
            actions.end_activity(judge=judge)
        case str(activity) if activity in Activity.values:
            actions.begin_activity(judge=judge, activity=Activity(activity))
    return redirect(judge)
