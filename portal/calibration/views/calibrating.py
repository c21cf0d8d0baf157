from collections.abc import Callable

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from evals.statistics.thresholds import SKIPPED, Case
from evals.verdicts import Verdict
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.calibration import plot, queries
from portal.calibration.actions import calibrating
from portal.calibration.actions.sightings import record_case_sightings
from portal.calibration.findings import Findings
from portal.calibration.forms import ViewForm
from portal.calibration.models import VERDICTS
from portal.calibration.panel import Panel
from portal.calibration.staleness import changes_since
from portal.judges.fields import RepeatsForm
from portal.rubrics.views.lookups import rubric_or_404
from portal.runs.models import Purpose
from portal.transcripts.views.single import lookup
from portal.ui.notices import is_polling, refresh, reporting
from portal.ui.paging import PAGE_SIZE


@project_view(Ability.REVIEW)
@require_POST
def start(request: ProjectRequest, slug: str) -> HttpResponse:
    version, form = rubric_or_404(request, slug).latest, RepeatsForm(request.POST)
    if form.is_valid():
        with reporting(request):
            return redirect(
                calibrating.start_calibration(version=version, by=request.user, **form.cleaned_data)
            )
    return redirect("rubric_labels", request.project.slug, slug)


def _findings(request: ProjectRequest, pk: int) -> Findings:
    run = get_object_or_404(request.project.runs, pk=pk, purpose=Purpose.CALIBRATION)
    return queries.findings_of(run, Panel(run.versions.get().rubric))


def _lists(findings: Findings, mark: float) -> dict[str, tuple[str, Callable[[Case], bool]]]:
    """What each figure opens."""

    def judged(verdict: Verdict, *, flagged: bool) -> Callable[[Case], bool]:
        return lambda case: case.verdict == verdict and (case.score < mark) == flagged

    return {
        "wrong": ("Where the judge differs from people", lambda case: case.is_wrong(mark)),
        "caught": ("Bad, and caught", judged(Verdict.FAIL, flagged=True)),
        "missed": ("Bad, and missed", judged(Verdict.FAIL, flagged=False)),
        "flagged": ("Good, and wrongly flagged", judged(Verdict.PASS, flagged=True)),
        "flipping": ("Moving across the pass mark", lambda case: case.flips(mark)),
        "held-back": ("Held back", lambda case: case.is_held_back),
        "evidence": (
            "Caught, but for other turns than people marked",
            lambda case: findings.evidence_matches.get(case.id, 1) <= 0.5,
        ),
        "gate": ("Fit for a hard gate", lambda case: case.id not in findings.review_set),
        "review": ("The review set", lambda case: case.id in findings.review_set),
    }


@project_view(Ability.VIEW)
def calibration(request: ProjectRequest, pk: int) -> HttpResponse:
    findings = _findings(request, pk)
    run, rubric = findings.run, findings.version.rubric
    if is_polling(request) and not run.progress:
        return refresh()
    context = {"run": run, "rubric": rubric, "findings": findings}
    if run.progress:
        return render(request, "calibration/calibration.html", context)
    view = ViewForm(request.GET)
    view.is_valid()
    mark = round((findings.has_movable_mark and view.cleaned_data.get("mark")) or findings.mark, 2)
    lists = _lists(findings, mark)
    title, is_listed = lists.get(view.cleaned_data.get("show", ""), lists["wrong"])
    cases = sorted(filter(is_listed, findings.sample.cases), key=lambda c: (c.verdict, c.score))
    page = Paginator(cases, PAGE_SIZE).get_page(request.GET.get("page"))
    ids = [case.id for case in page]
    record_case_sightings(user=request.user, about=rubric, ids=ids)
    lowest = run.results.filter(transcript__in=ids).order_by("transcript_id", "score")
    results = lowest.distinct("transcript_id").select_related("transcript")
    shown = {
        each.transcript_id: each for each in results.only("reason", "run", "transcript__source_id")
    }
    details = {
        "mark": mark,
        "stale": changes_since(run, rubric.latest, run.judge),
        "is_in_doubt": bool(queries.questions_in_doubt(rubric.latest)),
        "rows": list(plot.rows_of(findings.sample)),
        "reaches": list(plot.reaches_of(findings.sample)),
        "fit": len(findings.chosen) - len(findings.review_set),
        "title": title,
        "page": page,
        "cases": [
            (
                case,
                VERDICTS[case.verdict],
                ["n/a" if score == SKIPPED else f"{score:.2f}" for score in case.scores],
                shown[case.id],
                case.verdict in (Verdict.PASS, Verdict.FAIL) and case.is_wrong(mark),
            )
            for case in page
        ],
        "examples": set(
            rubric.examples.filter(is_proposed=False).values_list("transcript", flat=True)
        ),
    }
    return render(request, "calibration/calibration.html", context | details)


@project_view(Ability.REVIEW)
@require_POST
def act(request: ProjectRequest, pk: int) -> HttpResponse:
    findings, view = _findings(request, pk), ViewForm(request.POST)
    with reporting(request):
        if (number := request.POST.get("example", "")).isdecimal():
            calibrating.make_example(findings=findings, transcript=lookup(request, number))
            messages.success(request, "It is now an example, and has left the held-back part.")
        elif view.is_valid() and (mark := view.cleaned_data["mark"]):
            version = calibrating.adopt_mark(findings=findings, mark=mark, by=request.user)
            messages.success(request, f"Version {version.number} has the pass mark {mark:.2f}.")
            return redirect(version.rubric)
        else:
            raise Http404
    return redirect(reverse("calibration", args=[request.project.slug, pk], query=request.GET))
