"""What a rubric version says. DeepEval's objects are built from these and never stored."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, StringConstraints, Tag, TypeAdapter

from evals.value import Value

Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=300)]
Sentence = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000)]
Context = Literal["system_prompt", "tool_calls", "retrieval_context"]


class Filter(Value):
    """When a rubric applies, decided without a judge. Every condition given must hold."""

    user_says: tuple[Phrase, ...] = Field(default=(), max_length=100)  # Any one of them.
    metadata: dict[Phrase, Phrase | int | float | bool] = Field(default={}, max_length=20)


class GEvalRubric(Value):
    kind: Literal["conversational_geval"] = "conversational_geval"
    only_if: Filter = Filter()
    applies_when: Sentence | None = None
    criteria: Sentence
    # The judge reads the steps, not the criteria. They are drafted once, then frozen.
    steps: tuple[Sentence, ...] = Field(default=(), max_length=30)
    threshold: float = Field(default=0.7, gt=0, le=1)
    sees: tuple[Context, ...] = ("system_prompt", "tool_calls", "retrieval_context")


class PhraseRubric(Value):
    """An exact check: the assistant must, or must not, say one of the phrases."""

    kind: Literal["must_say", "must_not_say"]
    only_if: Filter = Filter()
    phrases: tuple[Phrase, ...] = Field(min_length=1, max_length=100)
    # If given, only replies after someone has said one of these count.
    after: tuple[Phrase, ...] = Field(default=(), max_length=100)


def _family(value: Any) -> str | None:
    default = "conversational_geval"
    kind = value.get("kind", default) if isinstance(value, dict) else getattr(value, "kind", None)
    return {default: "judged", "must_say": "exact", "must_not_say": "exact"}.get(str(kind))


Rubric = GEvalRubric | PhraseRubric
rubric_adapter: TypeAdapter[Rubric] = TypeAdapter(
    Annotated[
        Annotated[GEvalRubric, Tag("judged")] | Annotated[PhraseRubric, Tag("exact")],
        Discriminator(
            _family,
            custom_error_type="kind",
            custom_error_message="kind must be conversational_geval, must_say or must_not_say",
        ),
    ]
)

DEFAULT_KIND = "conversational_geval"
KINDS: dict[str, type[Rubric]] = {
    DEFAULT_KIND: GEvalRubric,
    "must_say": PhraseRubric,
    "must_not_say": PhraseRubric,
}


def explain(problem: Any) -> str:
    return f"{problem['loc'][0] if problem['loc'] else 'it'}: {problem['msg']}"
