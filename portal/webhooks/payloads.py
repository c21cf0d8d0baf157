"""What is sent. Slack reads `text`, and other receivers `type` and `data`."""

from html import escape
from typing import Any

from django.urls import reverse

from portal.accounts.models import Project
from portal.runs.comparison import pairings
from portal.runs.models import Run, State
from portal.runs.queries import comparable_with
from portal.runs.reports import reports_of
from portal.triage.models import Failure
from portal.ui.templatetags.ui import counted

Payload = dict[str, Any]


def _plain(name: object) -> str:
    """Slack takes <…> for a link or a mention."""
    return escape(" ".join(str(name).split()), quote=False)


def _payload(kind: str, project: Project, lines: list[str], **data: Any) -> Payload:
    text = f"{_plain(project)}: " + "\n".join(lines)
    return {"type": kind, "text": text, "data": {"project": project.slug, **data}}


def greeting(project: Project, site: str) -> Payload:
    url = site + project.get_absolute_url()
    return _payload("test", project, [f"<{url}|Turnmark> reaches this address."], url=url)


def run_ended(run: Run, state: State, site: str) -> Payload:
    url, reports = site + run.get_absolute_url(), reports_of(run)
    lines = [f"<{url}|{run}> {'finished' if state == State.DONE else 'stopped early'}."]
    for report in reports:
        counts = (f"{n:,} {status.replace('_', ' ')}" for status, n in report.counts.items() if n)
        lines.append(f"{_plain(report.version)}: {', '.join(counts) or 'no results'}")
    if is_doubtful := bool(run.judge and run.judge.failed_check):
        lines.append("Its judge failed the judge check.")
    earlier = comparable_with(run).filter(pk__lt=run.pk, state=State.DONE, dataset=run.dataset_id)
    regressions = 0
    if before := earlier.first():
        regressions = sum(len(each.regressions) for each in pairings(before, run))
        path = reverse("compare_runs", args=[run.project.slug, run.pk], query={"with": before.pk})
        if regressions:
            lines.append(f"<{site}{path}|{counted(regressions, 'regression')}> since {before}.")
    rubrics = [
        {"rubric": each.version.rubric.slug, "version": each.version.number, **each.counts}
        for each in reports
    ]
    return _payload(
        "run.finished",
        run.project,
        lines,
        run=run.pk,
        url=url,
        state=state,
        is_trial=run.is_trial,
        judge_failed_check=is_doubtful,
        rubrics=rubrics,
        regressions=regressions,
    )


def regression(failure: Failure, count: int, site: str) -> Payload:
    url = site + failure.get_absolute_url()
    line = (
        f"A fixed failure of {_plain(failure.title)} is back, in "
        f"<{url}|{counted(count, 'conversation')}> dated after the fix."
    )
    data = {"rubric": failure.rubric and failure.rubric.slug, "conversations": count, "url": url}
    return _payload("regression", failure.project, [line], **data)
