"""All that is asked of a judge about one case: what it cost, and the first thing to go wrong."""

import asyncio
from collections.abc import Callable
from typing import Any, Self, TypeVar

from evals.judge import JudgeClient, JudgeError, Question
from evals.result import Usage

T = TypeVar("T")


class Interview:
    """Leaving it raises the judge's first trouble, and cancels calls that are no longer needed."""

    def __init__(self, client: JudgeClient) -> None:
        self.model = client.settings.model
        self._client = client
        self._spent: list[Usage] = []
        self._error: JudgeError | None = None
        self._asking: set[asyncio.Task[Any] | None] = set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        for task in filter(None, self._asking):
            task.cancel()
        # DeepEval swaps some errors for its own, going by their wording.
        if self._error and isinstance(error, Exception):
            raise self._error from None

    async def ask(self, question: Question, read: Callable[[dict[str, Any]], T]) -> T:
        """`read` checks the answer, and raises a JudgeError if it is unusable."""
        if self._error:
            raise self._error
        self._asking.add(task := asyncio.current_task())
        try:
            answer = await self._client.ask(question)
            self._spent.append(answer.usage)
            return read(answer.data)
        except JudgeError as error:
            self._spent.append(error.usage)
            self._error = self._error or error
            raise
        finally:
            self._asking.discard(task)

    @property
    def usage(self) -> Usage:
        spent = self._spent
        return Usage(
            prompt_tokens=sum(usage.prompt_tokens for usage in spent),
            completion_tokens=sum(usage.completion_tokens for usage in spent),
            retries=sum(usage.retries for usage in spent),
            seconds=sum(usage.seconds for usage in spent),
            parameters=next((u.parameters for u in reversed(spent) if u.parameters), {}),
        )
