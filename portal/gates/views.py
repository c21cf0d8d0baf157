from collections import Counter
from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.datasets.queries import members
from portal.gates import queries
from portal.gates.actions import hand_over_suite
from portal.gates.forms import SuiteForm
from portal.rubrics.queries import version_in_force
from portal.transcripts.queries import settings_of
from portal.ui.downloads import as_attachment
from portal.ui.forms import reporting_to


@project_view(Ability.REVIEW)
def export_suite(request: ProjectRequest) -> HttpResponseBase:
    form = SuiteForm(request.GET, project=request.project)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        dataset, rubric = form.cleaned_data["dataset"], form.cleaned_data["rubric"]
        version, transcripts = version_in_force(rubric), members(dataset)
        with reporting_to(form):
            suite = queries.suite_of(dataset, [version])
            [part] = suite.rubrics
            if request.method == "POST":
                archive = hand_over_suite(suite=suite, rubric=rubric, to=request.user)
                response = HttpResponse(archive, content_type="application/zip")
                return as_attachment(response, f"{dataset.slug}-{rubric.slug}.zip")
            context |= {
                "dataset": dataset,
                "version": version,
                "part": part,
                # No count of passes and failures, which could give a verdict away.
                "sources": Counter(each.source for each in part.cases if each.expect).most_common(),
                "unstable": sum(each.unstable for each in part.cases),
                "held": transcripts.filter(settings_of(request.project).held).count(),
            }
    return render(request, "gates/suite.html", context)
