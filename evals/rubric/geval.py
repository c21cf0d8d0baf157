"""The kinds that a judge scores in one call, through ConversationalGEval."""

from typing import Annotated, ClassVar, Literal

from pydantic import BeforeValidator, Field, field_validator

from evals.rubric.common import Document, JudgedKind, Lines, Sentence, Threshold
from evals.value import Value

Context = Literal[
    "system_prompt", "tool_calls", "retrieval_context", "scenario", "expected_outcome"
]
_Seen = Annotated[Context, BeforeValidator(lambda name: "_".join(str(name).lower().split()))]


class Band(Value):
    low: int = Field(ge=0, le=10, title="From", description="The band's lowest score out of 10.")
    high: int = Field(ge=0, le=10, title="To", description="The band's highest score out of 10.")
    means: Sentence = Field(title="Means", description="What earns a score in this band.")


class GEvalRubric(JudgedKind):
    label: ClassVar[str] = "Your own criteria"
    description: ClassVar[str] = "A judge reads the whole conversation and follows your steps."

    kind: Literal["conversational_geval"] = "conversational_geval"
    criteria: Sentence = Field(
        title="What a pass looks like",
        description="One thing that the assistant must do, in a sentence or two.",
    )
    # Drafted once from the criteria, then frozen.
    steps: Annotated[tuple[Sentence, ...], Field(max_length=30), Lines] = Field(
        default=(),
        title="Steps",
        description="What the judge checks, one thing each. It reads these, not the criteria.",
    )
    threshold: Threshold = 0.7
    bands: tuple[Band, ...] = Field(
        default=(),
        title="Score bands",
        description="What each range of scores means. Together they cover 0 to 10.",
    )
    policy: Document | None = Field(
        default=None,
        title="Policy",
        description="Rules or facts that the steps refer to, such as your returns policy.",
    )
    sees: Annotated[tuple[_Seen, ...], Lines] = Field(
        default=("system_prompt", "tool_calls", "retrieval_context"),
        title="The judge also sees",
        description="What it may read besides the words of the user and the assistant.",
    )

    @field_validator("bands")
    @classmethod
    def _cover_the_scale(cls, bands: tuple[Band, ...]) -> tuple[Band, ...]:
        # DeepEval divides by 10 whatever the bands, so with 0 to 5 the best score would be 0.5.
        scores = sorted(score for band in bands for score in range(band.low, band.high + 1))
        if bands and (scores != list(range(11)) or any(band.low > band.high for band in bands)):
            raise ValueError("Each score from 0 to 10 must be in exactly one band")
        return tuple(sorted(bands, key=lambda band: band.low))


class ConversationRelevancyRubric(JudgedKind):
    label: ClassVar[str] = "Stays relevant overall"
    description: ClassVar[str] = (
        "One verdict for the whole conversation: the assistant keeps to its context, "
        "apart from small tangents."
    )
    threshold: ClassVar[float] = 1.0  # The score is 0 or 1.

    kind: Literal["conversation_relevancy"] = "conversation_relevancy"


class CorrectnessRubric(JudgedKind):
    label: ClassVar[str] = "Matches the expected answer"
    description: ClassVar[str] = "The last reply has the same facts as the expected output."

    kind: Literal["correctness"] = "correctness"
    threshold: Threshold = 0.5


OneCallRubric = GEvalRubric | ConversationRelevancyRubric | CorrectnessRubric
