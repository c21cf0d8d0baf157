from itertools import islice

from django.http import HttpResponse
from django.shortcuts import render

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.imports.models import State as ImportState
from portal.overview.steps import next_steps
from portal.overview.trend import trend_of
from portal.rubrics.inbox import inbox_of
from portal.rubrics.queries import version_in_force
from portal.runs.models import State
from portal.runs.queries import evaluations
from portal.runs.reports import latest_reports
from portal.sample.queries import is_being_set_up
from portal.ui.notices import is_polling, refresh

SHOWN_STEPS = 3


@project_view(Ability.VIEW)
def overview(request: ProjectRequest) -> HttpResponse:
    project = request.project
    importing = project.imports.filter(state=ImportState.RUNNING)
    work = [
        *((each, f"Importing into {each.dataset_name}") for each in importing),
        *(
            (each, f"Scoring {each.subject}")
            for each in evaluations(project).filter(state=State.RUNNING)
        ),
    ]
    is_settling = is_being_set_up(project)
    if is_polling(request) and not (work or is_settling):
        return refresh()
    context = {"work": work, "is_settling": is_settling}
    if is_polling(request):
        return render(request, "overview/_work.html", context)
    rubrics = project.rubrics.filter(is_retired=False).prefetch_related("versions")
    reports = latest_reports(project, list(map(version_in_force, rubrics)))
    chosen = (
        report for report in reports if report.version.rubric.slug == request.GET.get("rubric")
    )
    report = next(chosen, max(reports, key=lambda each: each.rate.cases, default=None))
    details = {
        "steps": []
        if is_settling
        else list(islice(next_steps(project, request.user), SHOWN_STEPS)),
        "inbox": inbox_of(request.user, project),
        "reports": reports,
        "chosen": report,
        "trend": report and trend_of(report.version),
    }
    return render(request, "overview/overview.html", context | details)
