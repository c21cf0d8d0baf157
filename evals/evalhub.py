"""EvalHub's DeepEval benchmarks: its job file, its rows and its summary."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from pydantic import BaseModel, Field, field_validator

from evals.conversation import Conversation
from evals.result import Result, Status
from evals.rubric import KINDS, Rubric
from evals.scoring.dialogue import exchanges, messages
from evals.scoring.fields import needed_fields

# By benchmark, the kind of rubric that scores it.
BENCHMARKS = {
    "faithfulness": "faithfulness",
    "relevancy": "answer_relevancy",
    "hallucination": "hallucination",
    "correctness": "correctness",
    "summarization": "summarization",
    "conversation-completeness": "conversation_completeness",
    "role-adherence": "role_adherence",
    "knowledge-retention": "knowledge_retention",
}
MULTI_TURN = ("conversation_completeness", "role_adherence", "knowledge_retention")
DATA_FOLDERS = ("/test_data", "/data")


class Parameters(BaseModel):
    eval_model_name: str | None = None
    eval_model_url: str | None = None
    threshold: float = Field(default=0.5, gt=0, le=1)
    dataset_format: Literal["csv", "jsonl", "json"] = "csv"
    data_dir: Path | None = None
    chatbot_role: str | None = None
    max_concurrent: int = Field(default=8, ge=1, le=1000)
    throttle_value: float = Field(default=0, ge=0)  # Seconds between one row's start and the next.
    per_attempt_timeout_seconds: float = Field(default=120, gt=0)
    retry_max_attempts: int = Field(default=5, ge=1, le=20)
    mlflow_experiment_name: str | None = None


class Model(BaseModel):
    name: str
    url: str | None = None


class Job(BaseModel):
    id: str = ""
    benchmark_id: str
    model: Model
    parameters: Parameters = Parameters()
    num_examples: int | None = Field(default=None, ge=1)

    @field_validator("benchmark_id")
    @classmethod
    def _is_known(cls, typed: str) -> str:
        if (name := typed.strip().lower().replace("_", "-")) not in BENCHMARKS:
            raise ValueError(f"It must be one of {', '.join(BENCHMARKS)}")
        return name

    @property
    def rubric(self) -> Rubric:
        return KINDS[BENCHMARKS[self.benchmark_id]].model_validate(
            {"threshold": self.parameters.threshold}
        )

    def data_files(self, beside: Path) -> list[Path]:
        """Those of the first folder that has any. A relative `data_dir` may be beside the job."""
        own = self.parameters.data_dir
        folders = [*([own, beside / own] if own else []), *map(Path, DATA_FOLDERS)]
        suffix = f".{self.parameters.dataset_format}"
        found = (
            sorted(p for p in folder.glob("*") if p.suffix.lower() == suffix) for folder in folders
        )
        return next(filter(None, found), [])

    def summary(self, results: Sequence[Result]) -> dict[str, Any]:
        """A row without a score is counted apart, and never as 0."""
        scores = [result.score for result in results if result.score is not None]
        counts = {status: sum(r.status == status for r in results) for status in Status}
        mean = fmean(scores) if scores else None
        metrics: dict[str, float] = {f"num_{status}": count for status, count in counts.items()}
        if mean is not None:
            name = f"{self.benchmark_id.replace('-', '_')}_score"
            metrics = {name: mean, "pass_rate": counts[Status.PASSED] / len(scores)} | metrics
        return {
            "benchmark_id": self.benchmark_id,
            "overall_score": mean,
            "num_examples_evaluated": len(scores),
            "results": [
                {"metric_name": name, "metric_value": value} for name, value in metrics.items()
            ],
        }


def job_for(rubric: Rubric, *, name: str, model: str, url: str) -> dict[str, Any] | None:
    """None if no benchmark is of that kind."""
    if not (benchmark := next((b for b, kind in BENCHMARKS.items() if kind == rubric.kind), None)):
        return None
    return {
        "id": name,
        "provider_id": "deepeval",
        "benchmark_id": benchmark,
        "benchmark_index": 0,
        "model": {"url": url, "name": model},
        "parameters": {
            "threshold": rubric.threshold,
            "dataset_format": "jsonl",
            "data_dir": "test_data",
        },
        "callback_url": "http://localhost:8080",
    }


def as_rows(conversations: Iterable[Conversation], rubric: Rubric) -> Iterator[str]:
    for conversation in conversations:
        row: dict[str, Any] = {"id": conversation.id}
        if rubric.kind in MULTI_TURN:
            row["turns"] = [
                {"role": "assistant" if m.is_reply else "user", "content": m.text}
                for m in messages(conversation)
            ]
        elif pairs := exchanges(conversation):
            row |= {"input": pairs[-1].question.text, "actual_output": pairs[-1].reply.text}
        for name, texts in needed_fields(rubric, conversation).items():
            row[name] = texts if name.endswith("context") else "\n".join(texts)
        yield json.dumps(row, ensure_ascii=False) + "\n"
