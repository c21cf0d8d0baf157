from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.runs.models import State
from portal.scripts.actions import simulating
from portal.scripts.forms import SimulationForm
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import is_polling, refresh
from portal.ui.paging import page_of


@project_view(Ability.VIEW)
def simulations(request: ProjectRequest) -> HttpResponse:
    listed = request.project.simulations.all()
    waiting = Count("explorations", filter=Q(explorations__script=None))
    page = page_of(request, listed, listed.annotate(waiting=waiting))
    return render(request, "scripts/simulations.html", {"page": page})


@project_view(Ability.REVIEW)
def start(request: ProjectRequest) -> HttpResponse:
    form = SimulationForm(posted(request), project=request.project)
    if form.is_valid():
        with reporting_to(form):
            return redirect(simulating.start_simulation(by=request.user, **form.cleaned_data))
    context = {
        "form": form,
        "title": "Explore with a simulated user",
        "button": "Start",
        "needs_bot": True,
    }
    return render(request, "scripts/form.html", context)


@project_view(Ability.VIEW)
def simulation(request: ProjectRequest, pk: int) -> HttpResponse:
    simulation = get_object_or_404(request.project.simulations, pk=pk)
    if is_polling(request) and not simulation.progress:
        return refresh()
    explorations = simulation.explorations.select_related("transcript", "script__project")
    return render(
        request, "scripts/simulation.html", {"simulation": simulation, "explorations": explorations}
    )


@project_view(Ability.REVIEW)
@require_POST
def change(request: ProjectRequest, pk: int) -> HttpResponse:
    simulation = get_object_or_404(request.project.simulations, pk=pk)
    if (number := request.POST.get("discard", "")).isdecimal():
        simulating.discard_exploration(
            exploration=get_object_or_404(simulation.explorations, pk=number)
        )
    elif "cancel" in request.POST:
        simulating.end_simulation(simulation_id=pk, state=State.CANCELLED)
    return redirect(simulation)
