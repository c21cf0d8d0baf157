from django import forms
from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.calibration.actions.sightings import record_sightings
from portal.modes import actions, queries
from portal.modes.charts import over_time
from portal.triage.forms import QueueForm
from portal.triage.models import Lane
from portal.triage.views.listing import list_context, selected
from portal.ui.forms import posted
from portal.ui.notices import is_polling, refresh, reporting

MOST_MODES = 200


class NameForm(forms.Form):
    name = forms.CharField(
        required=False, max_length=110, help_text="Left empty, it goes by its most typical reason."
    )


@project_view(Ability.VIEW)
def modes(request: ProjectRequest) -> HttpResponse:
    project, problem = request.project, queries.grouping_problem()
    ungrouped = queries.ungrouped().filter(project=project).count()
    if is_polling(request):
        return HttpResponse(status=204) if ungrouped and not problem else refresh()
    form = QueueForm({"rubric": request.GET.get("rubric")}, project=project)
    # A spot check is a failure only once someone has found fault with it.
    failures = form.failures("").exclude(cause="", lane=Lane.SPOT_CHECK)
    failures = failures.exclude(cause="", decided_at__isnull=False)
    modes = queries.summaries(failures, most=MOST_MODES)
    record_sightings(user=request.user, results=[each.typical for each in modes if each.typical])
    context = {
        "form": form,
        "modes": modes,
        "is_cut_short": len(modes) == MOST_MODES,
        "charts": over_time(failures, modes),
        "ungrouped": ungrouped,
        "problem": problem,
    }
    return render(request, "modes/list.html", context)


@project_view(Ability.VIEW)
def mode(request: ProjectRequest, pk: int) -> HttpResponse:
    project = request.project
    if not (found := queries.summaries(project.failures.filter(member__mode=pk))):
        raise Http404
    [summary] = found
    naming = NameForm(posted(request), initial={"name": summary.mode.name})
    if naming.is_bound:
        require(request, Ability.REVIEW)
    if naming.is_valid():
        actions.rename_mode(mode=summary.mode, **naming.cleaned_data)
        return redirect(summary.mode)
    record_sightings(user=request.user, results=[summary.typical] if summary.typical else [])
    form = QueueForm(request.GET.dict() | {"mode": pk}, project=project)
    context = {"summary": summary, "mode": summary.mode, "naming": naming}
    return render(request, "modes/mode.html", context | list_context(request, form))


@project_view(Ability.REVIEW)
@require_POST
def merge(request: ProjectRequest) -> HttpResponse:
    project = request.project
    with reporting(request):
        ticked = forms.ModelMultipleChoiceField(project.modes.order_by("pk"), required=False)
        modes = list(ticked.clean(request.POST.getlist("id")))
        merged = actions.merge_modes(project=project, modes=modes)
        messages.success(request, f"Merged {len(modes)} modes.")
        return redirect(merged)
    return redirect("modes", project.slug)


@project_view(Ability.REVIEW)
@require_POST
def split(request: ProjectRequest, pk: int) -> HttpResponse:
    mode = get_object_or_404(request.project.modes, pk=pk)
    with reporting(request):
        failures = selected(request) if "id" in request.POST else None
        mode = actions.split_mode(mode=mode, failures=failures)
        messages.success(request, "These are now a mode of their own.")
    return redirect(mode)
