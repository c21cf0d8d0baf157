"""Our judge, in the shape that DeepEval's metrics call."""

from collections.abc import Awaitable, Callable
from typing import Any, NoReturn, Self

from pydantic import BaseModel

from evals.scoring import offline_deepeval as deepeval

Answerer = Callable[[str, type[BaseModel]], Awaitable[BaseModel]]


class Model(deepeval.DeepEvalBaseLLM):  # type: ignore[no-untyped-call]
    """It offers no raw response, so DeepEval never weights a score by log probabilities."""

    def __init__(self, name: str, answer: Answerer) -> None:
        self._name = name
        self._answer = answer
        super().__init__(name)

    async def a_generate_with_schema(self, prompt: str, schema: Any) -> Any:  # type: ignore[override]
        # The inherited method would ask a second time after any TypeError.
        return await self._answer(prompt, schema)

    async def a_generate(self, prompt: str, schema: type[BaseModel]) -> Any:
        return await self._answer(prompt, schema)

    def generate(self, prompt: str) -> NoReturn:
        raise NotImplementedError("Use a_measure: a blocking call would stall every other case.")

    def load_model(self) -> Self:
        return self

    def get_model_name(self) -> str:
        return self._name
