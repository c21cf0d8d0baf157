"""What a rubric version says. DeepEval's objects are built from these and never stored."""

from typing import Annotated, Any, get_args

from pydantic import BeforeValidator, Field, TypeAdapter

from evals.rubric.common import Filter, JudgedKind, Phrase, Sentence, explain
from evals.rubric.exact import (
    AsksAgainRubric,
    ExactRubric,
    PhraseRubric,
    ToolCallRubric,
    ToolOrderRubric,
)
from evals.rubric.geval import (
    Band,
    Context,
    ConversationRelevancyRubric,
    CorrectnessRubric,
    GEvalRubric,
    OneCallRubric,
)
from evals.rubric.metrics import (
    AnswerRelevancyRubric,
    CompletenessRubric,
    FaithfulnessRubric,
    HallucinationRubric,
    KnowledgeRetentionRubric,
    MetricRubric,
    RoleAdherenceRubric,
    SummarizationRubric,
    TopicAdherenceRubric,
    TurnFaithfulnessRubric,
    TurnRelevancyRubric,
)
from evals.rubric.script import ScriptChecksRubric, ScriptRubric, ScriptSentencesRubric

__all__ = [
    "DEFAULT_KIND",
    "KINDS",
    "AnswerRelevancyRubric",
    "AsksAgainRubric",
    "Band",
    "CompletenessRubric",
    "Context",
    "ConversationRelevancyRubric",
    "CorrectnessRubric",
    "ExactRubric",
    "FaithfulnessRubric",
    "Filter",
    "GEvalRubric",
    "HallucinationRubric",
    "JudgedKind",
    "KnowledgeRetentionRubric",
    "MetricRubric",
    "OneCallRubric",
    "Phrase",
    "PhraseRubric",
    "RoleAdherenceRubric",
    "Rubric",
    "ScriptChecksRubric",
    "ScriptRubric",
    "ScriptSentencesRubric",
    "Sentence",
    "SummarizationRubric",
    "ToolCallRubric",
    "ToolOrderRubric",
    "TopicAdherenceRubric",
    "TurnFaithfulnessRubric",
    "TurnRelevancyRubric",
    "explain",
    "rubric_adapter",
]

WrittenRubric = OneCallRubric | MetricRubric | ExactRubric  # The kinds that people write.
Rubric = WrittenRubric | ScriptRubric

DEFAULT_KIND = "conversational_geval"
KINDS: dict[str, type[Rubric]] = {
    kind: model
    for model in get_args(WrittenRubric)
    for kind in get_args(model.model_fields["kind"].annotation)
}


def _with_kind(value: Any) -> Any:
    return {"kind": DEFAULT_KIND} | value if isinstance(value, dict) else value


rubric_adapter: TypeAdapter[Rubric] = TypeAdapter(
    Annotated[Rubric, Field(discriminator="kind"), BeforeValidator(_with_kind)]
)
