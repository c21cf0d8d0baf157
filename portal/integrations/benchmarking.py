"""Runs an EvalHub job through the readers, the sanitizer and the one scoring path. No database."""

import asyncio
import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

import pydantic
from django.core.exceptions import ValidationError
from pydantic import SecretStr

from evals.conversation import Conversation
from evals.evalhub import DATA_FOLDERS, Job
from evals.gating import HELD
from evals.judge import JudgeClient, JudgeSettings
from evals.readers import AmbiguousError, Found, Rejection, UnreadableError, read
from evals.result import Result, Status, Trouble
from evals.rubric import explain
from evals.sanitizer.outcome import Sanitized
from evals.sanitizer.policy import Policy
from evals.scoring import score
from portal.integrations import tracking
from portal.judges.addresses import clean_address
from portal.transcripts.sanitizing import load_sanitizer

Row = tuple[str, Conversation | Result]  # Its position and, if it cannot be scored, its result.


def load_job(path: Path) -> Job:
    try:
        return Job.model_validate_json(path.read_text(encoding="utf-8-sig", errors="replace"))
    except pydantic.ValidationError as error:
        problem = error.errors()[0]
        said = explain({**problem, "loc": problem["loc"][-1:]})
        raise ValidationError(f"{path} is not a usable job: {said}.") from None


def run_job(
    job: Job, *, beside: Path, out: Path, advance: Callable[[int, int], object]
) -> dict[str, Any]:
    """Write results_summary.json, and each row's reason in results.jsonl. Return the summary."""
    options, settings = job.parameters, _judge_of(job)
    log = (
        tracking.logger_for(options.mlflow_experiment_name)
        if options.mlflow_experiment_name
        else None
    )
    out.mkdir(parents=True, exist_ok=True)
    (out / "results_summary.json").unlink(missing_ok=True)
    rows = list(islice(_rows(job, beside), job.num_examples))
    results = asyncio.run(_score(job, settings, rows, advance))
    if refused := next((r for r in results if r.trouble == Trouble.ACCESS_DENIED), None):
        raise ValidationError(f"{refused.reason} The key is read from OPENAI_API_KEY.")
    with (out / "results.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(map(_line, rows, results))
    summary = job.summary(results)
    (out / "results_summary.json").write_text(json.dumps(summary, indent=2) + "\n")
    if log:
        given = {
            "benchmark_id": job.benchmark_id,
            "judge": settings.model,
            "threshold": options.threshold,
        }
        log(
            job.id or job.benchmark_id,
            given,
            {m["metric_name"]: m["metric_value"] for m in summary["results"]},
        )
    return summary


def _judge_of(job: Job) -> JudgeSettings:
    options = job.parameters
    return JudgeSettings(
        url=clean_address(options.eval_model_url or job.model.url or ""),
        model=options.eval_model_name or job.model.name,
        api_key=SecretStr(os.environ.get("OPENAI_API_KEY", "")),
        concurrency=options.max_concurrent,
        timeout=options.per_attempt_timeout_seconds,
    )


def _rows(job: Job, beside: Path) -> Iterator[Row]:
    if not (paths := job.data_files(beside)):
        places = ", ".join(["data_dir", *DATA_FOLDERS])
        raise ValidationError(f"There is no .{job.parameters.dataset_format} file in {places}.")
    with ExitStack() as stack:
        try:
            for record in read([stack.enter_context(path.open("rb")) for path in paths]):
                yield record.position, _prepared(record, job.parameters.chatbot_role)
        except (AmbiguousError, UnreadableError) as error:
            raise ValidationError(str(error)) from None


def _prepared(record: Found | Rejection, role: str | None) -> Conversation | Result:
    outcome = (
        record
        if isinstance(record, Rejection)
        else load_sanitizer().sanitize([record.conversation], Policy())[0]
    )
    if not isinstance(outcome, Sanitized):
        return Result(status=Status.UNSCORED, trouble=Trouble.MISSING_FIELD, reason=outcome.cause)
    if outcome.uncovered_language:
        return HELD
    metadata = outcome.conversation.metadata
    given = {"chatbot_role": role} if role and not metadata.get("chatbot_role") else {}
    return outcome.conversation.model_copy(update={"metadata": metadata | given})


async def _score(
    job: Job, settings: JudgeSettings, rows: Sequence[Row], advance: Callable[[int, int], object]
) -> list[Result]:
    rubric, results = job.rubric, dict[int, Result]()
    preparing = asyncio.Semaphore(2 * settings.concurrency)

    async def settle(index: int, row: Conversation | Result) -> None:
        await asyncio.sleep(index * job.parameters.throttle_value)
        async with preparing:
            results[index] = row if isinstance(row, Result) else await score(rubric, row, client)
        advance(len(results), len(rows))

    async with JudgeClient(settings, retries=job.parameters.retry_max_attempts - 1) as client:
        await asyncio.gather(*(settle(index, row) for index, (_, row) in enumerate(rows)))
    return [results[index] for index in range(len(rows))]


def _line(row: Row, result: Result) -> str:
    position, scored = row
    turns = scored.turns if isinstance(scored, Conversation) else ()
    record = {
        "position": position,
        "id": getattr(scored, "id", ""),
        **result.model_dump(mode="json", include={"status", "score", "trouble", "reason"}),
        "evidence": [{"turn": each.turn, "quote": each.quote(turns)} for each in result.evidence],
    }
    return json.dumps(record, ensure_ascii=False) + "\n"
