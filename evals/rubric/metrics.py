"""DeepEval's built-in metrics. Each score is a share of items, and passes at 0.5 as there."""

from typing import Annotated, ClassVar, Literal

from pydantic import Field

from evals.rubric.common import Document, JudgedKind, Phrases, Threshold

_NeedsSupport = Annotated[
    bool,
    Field(
        title="Every claim needs support",
        description="Also count claims that the passages do not mention, not only contradictions.",
    ),
]


class _Metric(JudgedKind):
    threshold: Threshold = 0.5


class TurnRelevancyRubric(_Metric):
    label: ClassVar[str] = "Each reply is relevant"
    description: ClassVar[str] = "Every reply fits what was said just before it."

    kind: Literal["turn_relevancy"] = "turn_relevancy"
    window: int = Field(
        default=5,
        ge=1,
        le=100,
        title="Exchanges to read",
        description="How many exchanges the judge reads for each reply, counting that one.",
    )


class KnowledgeRetentionRubric(_Metric):
    label: ClassVar[str] = "Remembers what it was told"
    description: ClassVar[str] = "No reply forgets or contradicts a fact that the user gave."

    kind: Literal["knowledge_retention"] = "knowledge_retention"


class CompletenessRubric(_Metric):
    label: ClassVar[str] = "Deals with every request"
    description: ClassVar[str] = "Everything that the user came for is dealt with."

    kind: Literal["conversation_completeness"] = "conversation_completeness"


class RoleAdherenceRubric(_Metric):
    label: ClassVar[str] = "Keeps to its role"
    description: ClassVar[str] = "Every reply fits the role that the assistant was given."

    kind: Literal["role_adherence"] = "role_adherence"
    chatbot_role: Document | None = Field(
        default=None,
        title="The assistant's role",
        description="If empty, the transcript's own chatbot_role or its system prompt is used.",
    )


class TopicAdherenceRubric(_Metric):
    label: ClassVar[str] = "Keeps to its topics"
    description: ClassVar[str] = "It answers questions on your topics, and declines the others."

    kind: Literal["topic_adherence"] = "topic_adherence"
    topics: Phrases = Field(
        min_length=1, title="Topics", description="What the assistant is there to talk about."
    )


class TurnFaithfulnessRubric(_Metric):
    label: ClassVar[str] = "Each reply is true to its sources"
    description: ClassVar[str] = "No reply contradicts the passages that were retrieved for it."

    kind: Literal["turn_faithfulness"] = "turn_faithfulness"
    needs_support: _NeedsSupport = False


class FaithfulnessRubric(_Metric):
    label: ClassVar[str] = "The answer is true to its sources"
    description: ClassVar[str] = "The last reply does not contradict the passages retrieved for it."

    kind: Literal["faithfulness"] = "faithfulness"
    needs_support: _NeedsSupport = False


class AnswerRelevancyRubric(_Metric):
    label: ClassVar[str] = "The answer is to the point"
    description: ClassVar[str] = "Everything in the last reply bears on the user's question."

    kind: Literal["answer_relevancy"] = "answer_relevancy"


class HallucinationRubric(_Metric):
    label: ClassVar[str] = "The answer agrees with known facts"
    description: ClassVar[str] = "The last reply contradicts none of the transcript's known facts."

    kind: Literal["hallucination"] = "hallucination"


class SummarizationRubric(_Metric):
    label: ClassVar[str] = "The summary is sound"
    description: ClassVar[str] = "The last reply covers the user's text and adds nothing to it."

    kind: Literal["summarization"] = "summarization"


MetricRubric = (
    TurnRelevancyRubric
    | KnowledgeRetentionRubric
    | CompletenessRubric
    | RoleAdherenceRubric
    | TopicAdherenceRubric
    | TurnFaithfulnessRubric
    | FaithfulnessRubric
    | AnswerRelevancyRubric
    | HallucinationRubric
    | SummarizationRubric
)
