"""The one HTTP client for judges: models behind an OpenAI-compatible endpoint."""

from evals.judge.client import JudgeClient, ping
from evals.judge.errors import JudgeError
from evals.judge.question import Answer, Question, object_schema
from evals.judge.settings import JudgeSettings

__all__ = [
    "Answer",
    "JudgeClient",
    "JudgeError",
    "JudgeSettings",
    "Question",
    "object_schema",
    "ping",
]
