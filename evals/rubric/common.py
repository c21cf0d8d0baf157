"""What the kinds share. Titles and descriptions are shown to the people who write rubrics."""

from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator, BeforeValidator, Field, StringConstraints
from pydantic_core import ErrorDetails

from evals.value import Value


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text cannot hold a null character")
    return text


def _listed(value: Any) -> Any:
    """A text stands for a list of its lines, so one item needs no brackets."""
    is_text = isinstance(value, str)
    return [line for line in value.splitlines() if line.strip()] if is_text else value


def _fraction(value: Any) -> Any:
    """Takes 70% and 0,7 for 0.7."""
    if not isinstance(value, str):
        return value
    number = value.strip().replace(",", ".")
    return f"{number[:-1].strip()}e-2" if number.endswith("%") else number


Lines = BeforeValidator(_listed)
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Phrase = Annotated[Text, Field(max_length=300), AfterValidator(_storable)]
Sentence = Annotated[Text, Field(max_length=4000), AfterValidator(_storable)]
Document = Annotated[Text, Field(max_length=50_000), AfterValidator(_storable)]
Phrases = Annotated[tuple[Phrase, ...], Field(max_length=100), Lines]
Scalars = Annotated[dict[Phrase, Phrase | int | float | bool], Field(max_length=20)]
Threshold = Annotated[
    float,
    Field(gt=0, le=1, title="Pass mark", description="The lowest score that passes, up to 1."),
    BeforeValidator(_fraction),
]


class Filter(Value):
    """When a rubric applies, decided without a judge. Every condition given must hold."""

    user_says: Phrases = Field(
        default=(), title="The user says", description="Any one of these phrases is enough."
    )
    bot_calls: Phrases = Field(
        default=(), title="The bot calls", description="Any one of these tools is enough."
    )
    metadata: Scalars = Field(
        default={},
        title="The transcript is marked",
        description="Names and values that must all be in its metadata, such as scenario: refund.",
    )


class Kind(Value):
    label: ClassVar[str]
    description: ClassVar[str]
    needs_judge: ClassVar[bool] = False

    only_if: Filter = Field(
        default=Filter(),
        title="Only if",
        description="Other conversations are counted as not applicable. This needs no judge.",
    )

    @property
    def literals(self) -> tuple[str, ...]:
        """The texts that are looked for in transcripts, where the sanitizer may have been."""
        return self.only_if.user_says


class JudgedKind(Kind):
    needs_judge: ClassVar[bool] = True

    applies_when: Sentence | None = Field(
        default=None,
        title="Applies when",
        description="A sentence for the judge, such as “The user asks to change a delivery.”",
    )


_PLAINER = {
    "missing": "is missing",
    "too_short": "cannot be empty",
    "string_too_short": "cannot be empty",
    "too_long": "can have at most {max_length} items",
    "string_too_long": "can have at most {max_length} characters",
    "string_type": "must be text. Put quotes around text that holds a colon or a bracket",
    "tuple_type": "must be a list",
    "list_type": "must be a list",
    "dict_type": "must be made of keys and values",
    "model_type": "must be made of keys and values",
    "float_parsing": "must be a number",
    "int_parsing": "must be a whole number",
    "bool_parsing": "must be true or false",
}


def explain(problem: ErrorDetails) -> str:
    """A validation error in plain words, which never quote the value."""
    name = problem["loc"][0] if problem["loc"] else "it"
    if problem["type"] == "value_error":
        return f"{name}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        name = problem["loc"][-1]
    if plainer := _PLAINER.get(problem["type"]):
        return f"{name} {plainer.format_map(problem.get('ctx', {}))}"
    return f"{name} {problem['msg'].removeprefix('Input ').replace('should', 'must')}"
