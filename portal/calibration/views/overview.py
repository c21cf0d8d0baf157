"""These pages show counts and rates but no verdict, so opening them leaves a rater blind."""

from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from evals.statistics.agreement import Agreement
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.models import User
from portal.calibration import queries
from portal.calibration.actions.meaning import ask_again, keep_labels
from portal.calibration.panel import Panel
from portal.calibration.staleness import changes_since
from portal.judges.fields import RepeatsForm
from portal.rubrics.queries import in_use
from portal.rubrics.views.lookups import rubric_or_404, version_or_404
from portal.rubrics.wording import changes_between

COMPARED, PAIRED_RATERS, SHOWN_PAIRS = 8, 12, 10


@project_view(Ability.VIEW)
def labels(request: ProjectRequest) -> HttpResponse:
    project = request.project
    labelled = Count("questions__labels__transcript", distinct=True)
    imported = project.questions.filter(is_imported=True).select_related("rubric", "project")
    context = {
        "tasks": queries.open_tasks(project, request.user),
        "rubrics": in_use(project).annotate(labelled=labelled).order_by("name"),
        "questions": imported.annotate(size=Count("labels")).order_by("name"),
    }
    return render(request, "calibration/labels.html", context)


def agreement_context(agreement: Agreement) -> dict[str, Any]:
    """What `calibration/_agreement.html` needs. A member is known by id, and a rater by name."""
    pairs = agreement.pairs(most_raters=PAIRED_RATERS)[:SHOWN_PAIRS]
    members = User.objects.in_bulk([r for pair in pairs for r in pair.raters if isinstance(r, int)])
    named = [([members.get(rater, rater) for rater in pair.raters], pair) for pair in pairs]
    return {"agreement": agreement, "pairs": named}


@project_view(Ability.VIEW)
def rubric_labels(request: ProjectRequest, slug: str) -> HttpResponse:
    rubric = rubric_or_404(request, slug)
    latest, panel = rubric.latest, Panel(rubric)
    tasks = queries.live_tasks(request.project).filter(question__rubric=rubric)
    in_doubt = queries.questions_in_doubt(latest)
    runs = list(queries.calibrations_of(rubric)[:COMPARED])
    context = {
        "rubric": rubric,
        "version": latest,
        "latest": latest,
        "panel": panel,
        "tasks": queries.with_progress(tasks.prefetch_related("reviewers__user")),
        "not_blind": panel.labels.filter(is_blind=False).count(),
        "changes": in_doubt
        and changes_between(in_doubt[0].versions.all()[0].definition, latest.definition),
        "is_in_doubt": bool(in_doubt),
        "calibrations": [
            (queries.findings_of(run, panel), changes_since(run, latest, run.judge)) for run in runs
        ],
        "form": RepeatsForm(initial={"judge": runs and runs[0].judge_id}),
    }
    return render(request, "calibration/rubric.html", context | agreement_context(panel.agreement))


@project_view(Ability.REVIEW)
@require_POST
def rule_on_policy(request: ProjectRequest, slug: str) -> HttpResponse:
    number = request.POST.get("version", "")
    version = version_or_404(request, slug, int(number) if number.isdecimal() else 0)
    if "same" in request.POST:
        keep_labels(version=version)
    elif "changed" in request.POST:
        ask_again(version=version)
    return redirect("rubric_labels", request.project.slug, slug)
