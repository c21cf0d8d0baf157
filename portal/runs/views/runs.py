from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evals.result import Status
from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.calibration.actions.sightings import record_sightings
from portal.calibration.correction import correction_of
from portal.runs import actions, charts, comparison, exports, queries
from portal.runs.forecast import forecast
from portal.runs.forms import ResultFilterForm, ResumeForm, RunForm
from portal.runs.models import Purpose, Result, Run
from portal.runs.reports import BY_TAG, reports_of
from portal.transcripts.queries import metadata_facets
from portal.ui.downloads import as_attachment
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import is_polling, refresh, reporting
from portal.ui.paging import page_of

SHOWN_CHANGES = 25


def _run(request: ProjectRequest, pk: int | str) -> Run:
    return get_object_or_404(request.project.runs.select_related("judge", "dataset"), pk=pk)


@project_view(Ability.VIEW)
def runs(request: ProjectRequest) -> HttpResponse:
    listed = queries.evaluations(request.project)
    page = page_of(
        request, listed, listed.select_related("judge").prefetch_related("versions__rubric")
    )
    return render(request, "runs/list.html", {"page": page})


def _run_form(request: ProjectRequest) -> RunForm:
    latest = queries.evaluations(request.project).exclude(judge=None).first()
    initial = {
        "dataset": request.GET.get("dataset"),
        "rubrics": request.GET.getlist("rubric"),
        "judge": latest and latest.judge_id,
    }
    return RunForm(posted(request), project=request.project, initial=initial)


@project_view(Ability.REVIEW)
def new_run(request: ProjectRequest) -> HttpResponse:
    form = _run_form(request)
    if form.is_valid():
        with reporting_to(form):
            return redirect(actions.start_run(by=request.user, **form.cleaned_data))
    return render(request, "runs/new.html", {"form": form})


@project_view(Ability.REVIEW)
@require_POST
def show_forecast(request: ProjectRequest) -> HttpResponse:
    form, names = _run_form(request), ("dataset", "versions", "judge", "repeats")
    expected = form.is_valid() and forecast(**{name: form.cleaned_data[name] for name in names})
    return render(request, "runs/_forecast.html", {"forecast": expected})


@project_view(Ability.VIEW)
def run(request: ProjectRequest, pk: int) -> HttpResponse:
    run = _run(request, pk)
    if is_polling(request) and not run.progress:
        return refresh()
    reports = reports_of(run)
    context = {"run": run, "reports": reports}
    if run.progress:
        failed = run.results.filter(status=Status.FAILED).select_related("version__rubric")
        latest = list(failed.order_by("-pk")[:8])
        record_sightings(user=request.user, results=latest)
        return render(request, "runs/running.html", context | {"latest": latest})
    report = next(
        (r for r in reports if str(r.version.pk) == request.GET.get("version")), reports[0]
    )
    keys = [key for key, values in metadata_facets(request.project).items() if len(values) > 1]
    by = request.GET.get("by", "scenario" if "scenario" in keys else "").replace("\0", "")
    rows = Result.objects.select_related("transcript").only(
        "status", "score", "reason", "repeat", "reused_from_run", "transcript__source_id"
    )
    page = page_of(request, ResultFilterForm(request.GET).results(report), rows)
    record_sightings(user=request.user, results=page)
    details = {
        "report": report,
        "charts": charts.of_report(report),
        "by": by,
        "groupings": {"": "Nothing", BY_TAG: "Tag"} | {key: key for key in keys},
        "breakdown": by and report.breakdown(by),
        "page": page,
        "correction": correction_of(report),
        "reused": run.judge and run.results.exclude(reused_from_run=None).count(),
        "has_unscored": any(each.counts["unscored"] for each in reports),
        "has_failures": any(each.counts["failed"] for each in reports),
        "others": queries.comparable_with(run)[:30],
        "resume": ResumeForm(initial={"cap": run.cap}),
    }
    return render(request, "runs/run.html", context | details)


@project_view(Ability.REVIEW)
@require_POST
def control(request: ProjectRequest, pk: int) -> HttpResponse:
    run, form = _run(request, pk), ResumeForm(request.POST)
    with reporting(request):
        if "cancel" in request.POST:
            actions.cancel_run(run=run)
        elif form.is_valid():
            actions.resume_run(run=run, **form.cleaned_data)
    return redirect(run.versions.get().rubric if run.purpose == Purpose.EXAMPLES else run)


@project_view(Ability.REVIEW)
def export(request: ProjectRequest, pk: int, extension: str) -> HttpResponseBase:
    if extension not in exports.FORMATS:
        raise Http404
    write, content_type = exports.FORMATS[extension]
    run = _run(request, pk)
    if run.progress:  # Verdicts that came meanwhile would leave without being recorded as seen.
        raise Http404
    record_sightings(user=request.user, results=run.results.all())
    response = StreamingHttpResponse(write(run), content_type=content_type)
    return as_attachment(response, f"run-{pk}.{extension}")


@project_view(Ability.VIEW)
def compare(request: ProjectRequest, pk: int) -> HttpResponse:
    if not (other := request.GET.get("with", "")).isdecimal():
        raise Http404
    before, after = sorted([_run(request, pk), _run(request, other)], key=lambda run: run.pk)
    sections = []
    for pairing in comparison.pairings(before, after):
        results = pairing.after.results.select_related("transcript").order_by(
            "transcript_id", "score"
        )
        shown = [
            results.filter(transcript__in=ids[:SHOWN_CHANGES], status=status).distinct(
                "transcript_id"
            )
            for ids, status in (
                (pairing.regressions, Status.FAILED),
                (pairing.fixes, Status.PASSED),
            )
        ]
        record_sightings(user=request.user, results=[*shown[0], *shown[1]])
        sections.append((pairing, *shown))
    aspects = comparison.aspects(before, after)
    context = {
        "before": before,
        "after": after,
        "aspects": aspects,
        "differing": [name.lower() for name, earlier, later in aspects if earlier != later],
        "sections": sections,
    }
    return render(request, "runs/compare.html", context)
