from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from evals.conversation import Conversation, RawConversation
from evals.rubric import Rubric

Expectation = Literal["pass", "fail", "borderline"]
# Examples that are read are raw, like any text that comes in. Those written may be sanitized.
C = TypeVar("C", bound=RawConversation | Conversation, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Example(Generic[C]):
    expect: Expectation
    conversation: C
    note: str = ""
    evidence: tuple[int, ...] = ()  # The turns that prove the verdict, counted from 0.
    model_written: bool = False


@dataclass(frozen=True)
class RubricFile(Generic[C]):
    name: str
    rubric: Rubric
    examples: tuple[Example[C], ...] = ()


class RubricFileError(ValueError):
    """The message names the place and the cause, and never holds an example's text."""
