"""The answer that a judge is asked for, and how strictly it is read."""

import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, PlainValidator, ValidationError

from evals.judge import JudgeError, object_schema
from evals.judge.question import Schema
from evals.result import Trouble

_UNSTORABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]")
CITATIONS = {
    "type": "array",
    "items": object_schema(turn={"type": "integer"}, quote={"type": "string"}),
}


def storable(text: str) -> str:
    """A model's words, at a bounded length and without what PostgreSQL or a terminal chokes on."""
    return _UNSTORABLE.sub("", text).strip()[:4000]


def verdict_schema(*, conditional: bool) -> Schema:
    """The reason comes first, so that a model has thought before it gives a score."""
    return object_schema(
        reason={"type": "string"},
        **({"applies": {"type": "boolean"}} if conditional else {}),
        evidence=CITATIONS,
        score={"type": "integer"},
    )


class Citation(BaseModel):
    turn: int | None = None
    quote: str | None = None


def read_citations(items: Any) -> list[Citation]:
    """A malformed citation is dropped like a false one. The verdict stands without it."""
    citations = []
    for item in items if isinstance(items, list) else []:
        with suppress(ValidationError):
            citations.append(Citation.model_validate(item))
    return citations


class Verdict(BaseModel):
    reason: Annotated[str, AfterValidator(storable)]
    applies: bool = True
    evidence: Annotated[list[Citation], PlainValidator(read_citations)] = []
    score: float


def read_verdict(data: dict[str, Any], *, conditional: bool) -> Verdict:
    data = data if conditional else data | {"applies": True}
    if data.get("applies") is False:
        data = data | {"score": 0}  # Whatever it was, it is not used.
    try:
        verdict = Verdict.model_validate(data)
    except ValidationError:
        verdict = None
    if verdict is None or not verdict.reason or isinstance(data["score"], bool):
        message = (
            "The judge's reply lacks a readable score or reason. "
            "If this is frequent, use a model that supports structured output."
        )
        raise JudgeError(Trouble.UNREADABLE, message)
    # DeepEval divides any number by 10, so 85 would pass, and 0.9, meant as 90%, would fail.
    if not (verdict.score == 0 or 1 <= verdict.score <= 10):
        message = (
            f"The judge gave {verdict.score:g} when asked for a whole number from 0 to 10. "
            "If this is frequent, use another model."
        )
        raise JudgeError(Trouble.OUT_OF_RANGE, message)
    return verdict
