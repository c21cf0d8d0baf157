"""Exact checks, which need no judge and score 0 or 1."""

from typing import ClassVar, Literal

from pydantic import Field

from evals.rubric.common import Kind, Phrase, Phrases, Scalars


class _Check(Kind):
    threshold: ClassVar[float] = 1.0


class PhraseRubric(_Check):
    label: ClassVar[str] = "Says or does not say"
    description: ClassVar[str] = "The assistant must, or must not, say one of your phrases."

    kind: Literal["must_say", "must_not_say"] = Field(
        title="The assistant", description="Whether the phrases are required or forbidden."
    )
    phrases: Phrases = Field(
        min_length=1,
        title="Phrases",
        description="Any one counts, in any letter case. <EMAIL> stands for any email address.",
    )
    after: Phrases = Field(
        default=(),
        title="Only after",
        description="If given, only what follows the first use of one of these phrases counts.",
    )

    @property
    def literals(self) -> tuple[str, ...]:
        return (*super().literals, *self.phrases, *self.after)


class AsksAgainRubric(_Check):
    label: ClassVar[str] = "Does not ask twice"
    description: ClassVar[str] = "The assistant never asks for something that it was already given."

    kind: Literal["asks_again"] = "asks_again"
    given: Phrases = Field(
        min_length=1,
        title="Once the user has given",
        description="What counts as giving it. <ORDER> stands for any order number.",
    )
    asks_for: Phrases = Field(
        min_length=1,
        title="The assistant must not ask for",
        description="What the assistant calls it, such as “order number”.",
    )

    @property
    def literals(self) -> tuple[str, ...]:
        return (*super().literals, *self.given, *self.asks_for)


class ToolCallRubric(_Check):
    label: ClassVar[str] = "Calls a tool"
    description: ClassVar[str] = "The assistant calls a tool, with the arguments that you give."

    kind: Literal["calls_tool"] = "calls_tool"
    tool: Phrase = Field(title="Tool", description="Its name, as transcripts show it.")
    arguments: Scalars = Field(
        default={},
        title="With arguments",
        description="Names and values that one call must have. It may have others too.",
    )

    @property
    def literals(self) -> tuple[str, ...]:
        return (*super().literals, *map(str, self.arguments.values()))


class ToolOrderRubric(_Check):
    label: ClassVar[str] = "Calls tools in order"
    description: ClassVar[str] = "The assistant calls all of these tools, and none before its turn."

    kind: Literal["tool_order"] = "tool_order"
    tools: Phrases = Field(
        min_length=1,
        title="Tools, in order",
        description="Calls to other tools may come in between.",
    )


ExactRubric = PhraseRubric | AsksAgainRubric | ToolCallRubric | ToolOrderRubric
