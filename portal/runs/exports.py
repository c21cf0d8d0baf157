"""A run's results as JSON or CSV. Both stream."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import QuerySet

from evals.exports.spreadsheet import write_rows
from portal.runs.models import Result, Run
from portal.runs.reports import Report, reports_of
from portal.transcripts.queries import settings_of

COLUMNS = (
    *("transcript", "rubric", "version", "repeat", "status", "score", "trouble", "reason"),
    *("evidence", "prompt_tokens", "completion_tokens", "retries", "seconds", "reused_from_run"),
)


def records(run: Run, some: QuerySet[Result] | None = None) -> Iterator[dict[str, Any]]:
    settings = settings_of(run.project)
    versions = {version.pk: version for version in run.versions.select_related("rubric")}
    results = (
        (run.results if some is None else some)
        .select_related("transcript")
        .defer("transcript__search_text")
    )
    for result in results.order_by("transcript_id", "version_id", "repeat").iterator(500):
        transcript, version, value = result.transcript, versions[result.version_id], result.value
        # A transcript can become held after it was scored. Its words then stay inside.
        is_withheld = settings.holds(transcript) and not value.trouble
        yield {
            "transcript": transcript.source_id,
            "transcript_number": transcript.pk,
            "rubric": version.rubric.slug,
            "version": version.number,
            "repeat": result.repeat,
            "status": result.status,
            "score": result.score,
            "trouble": value.trouble,
            "reason": "Withheld until the transcript is reviewed."
            if is_withheld
            else result.reason,
            "evidence": [
                {"turn": each.turn, "quote": "" if is_withheld else each.quote(transcript.turns)}
                for each in value.evidence
            ],
            **value.usage.model_dump(),
            "reused_from_run": result.reused_from_run,
        }


def summary(run: Run) -> dict[str, Any]:
    return {
        "run": run.pk,
        "state": run.state,
        "subject": run.subject,
        "trial": run.is_trial,
        "judge": run.judge and run.judge_settings | {"failed_check": run.judge.failed_check},
        "deepeval_version": run.deepeval_version,
        "rubrics": list(map(_rubric_summary, reports_of(run))),
    }


def _rubric_summary(report: Report) -> dict[str, Any]:
    return {
        "rubric": report.version.rubric.slug,
        "version": report.version.number,
        "threshold": report.version.definition.threshold,
        **report.counts,
        "pass_rate": report.rate.value if report.rate else None,
        "interval": report.rate.interval if report.rate else None,
    }


def as_json(run: Run, **more: Any) -> Iterator[str]:
    yield json.dumps(summary(run) | more, ensure_ascii=False).removesuffix("}") + ', "results": ['
    for index, record in enumerate(records(run)):
        yield ("," if index else "") + "\n" + json.dumps(record, ensure_ascii=False)
    yield "\n]}\n"


def as_csv(run: Run) -> Iterator[str]:
    flat = (
        each | {"evidence": json.dumps(each["evidence"], ensure_ascii=False)}
        for each in records(run)
    )
    return write_rows(COLUMNS, ([record[column] for column in COLUMNS] for record in flat))


FORMATS: dict[str, tuple[Callable[[Run], Iterator[str]], str]] = {
    "csv": (as_csv, "text/csv; charset=utf-8"),
    "json": (as_json, "application/json"),
}
