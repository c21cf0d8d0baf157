"""Asking a judge: within its concurrency, patient with the transport, once for each verdict."""

import asyncio
import math
import random
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, field
from typing import Any, Self

from evals.judge import context
from evals.judge.completion import Completion
from evals.judge.dialect import Dialect
from evals.judge.endpoint import Endpoint
from evals.judge.errors import TOO_LONG, JudgeError, TransientError, http_error
from evals.judge.question import Answer, Question, object_schema
from evals.judge.settings import JudgeSettings
from evals.result import Trouble, Usage

# In seconds. Rate limits are mostly counted by the minute, so they get the longest.
FIRST_BACKOFF = {Trouble.RATE_LIMITED: 4.0, Trouble.PROVIDER_ERROR: 0.5, Trouble.UNREACHABLE: 0.5}
LONGEST_WAIT = 60
PING_TIMEOUT = 30

Gate = Callable[[], AbstractAsyncContextManager[object]]

_PING = Question(
    name="ping",
    prompt='This is a connection test. Reply with this JSON and nothing else: {"ok": true}',
    schema=object_schema(ok={"type": "boolean"}),
)


@dataclass
class _Call:
    """What one question has cost so far, however it ends."""

    dialect: Dialect
    started: float = field(default_factory=time.monotonic)
    retries: int = 0
    completion: Completion | None = None

    def usage(self) -> Usage:
        seconds = time.monotonic() - self.started
        if self.completion is None:
            return Usage(retries=self.retries, seconds=seconds)
        return Usage(
            prompt_tokens=self.completion.prompt_tokens,
            completion_tokens=self.completion.completion_tokens,
            retries=self.retries,
            seconds=seconds,
            parameters=self.dialect.parameters | self.completion.answered_by,
        )


class JudgeClient:
    """Use it as `async with JudgeClient(settings) as client`, from any number of tasks.

    Each request is made inside `gate()`, which can hold limits that several clients share.
    """

    def __init__(
        self, settings: JudgeSettings, *, retries: int = 4, gate: Gate = nullcontext
    ) -> None:
        self.settings = settings
        self._gate = gate
        self._retries = retries
        self._slots = asyncio.Semaphore(settings.concurrency)
        self._dialect = Dialect(context.reply_limit(settings.context_tokens))
        self._paused_until = 0.0
        # After a wrong key, a spent quota or a long Retry-After, asking again would be futile.
        self._refusal: JudgeError | None = None
        self._refused_until = 0.0

    async def __aenter__(self) -> Self:
        self._endpoint = Endpoint(self.settings)
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._endpoint.close()

    async def ask(self, question: Question) -> Answer:
        """The judge's JSON answer, or a JudgeError. Either says what was spent."""
        limit = self.settings.context_tokens
        if limit and context.fewest_tokens(question.prompt) > limit:
            raise JudgeError(Trouble.TOO_LONG, TOO_LONG)
        # The slot is held while backing off, so that a struggling judge gets fewer requests.
        async with self._slots:
            call = _Call(self._dialect)
            try:
                answer = Answer(await self._answer(question, call), call.usage())
            except JudgeError as error:
                raise JudgeError(error.trouble, str(error), call.usage()) from None
        # Lets the call that takes over the slot be sent before this answer is worked on.
        await asyncio.sleep(0)
        return answer

    async def _answer(self, question: Question, call: _Call) -> dict[str, Any]:
        while call.completion is None:
            try:
                call.completion = await self._complete(question, call)
            except TransientError as error:
                if call.retries == self._retries or self._is_refused():
                    raise
                if error.retry_after is None:
                    backoff = FIRST_BACKOFF[error.trouble] * 2**call.retries
                    await asyncio.sleep(min(backoff, LONGEST_WAIT) * random.uniform(0.5, 1))
                call.retries += 1
        if await self._was_cut(question.prompt, call.completion):
            raise JudgeError(Trouble.TOO_LONG, TOO_LONG)
        return call.completion.answer(question)

    async def _complete(self, question: Question, call: _Call) -> Completion:
        while True:
            request = call.dialect.request(self.settings.model, question)
            await self._wait_for_leave()
            async with self._gate():
                await self._wait_for_leave()  # The judge may have objected in the meantime.
                response = await self._endpoint.complete(request)
                if response.status == 200:
                    break
                plainer = response.status in (400, 422) and call.dialect.without(response.body)
                if not plainer:
                    raise self._heed(http_error(response.status, response.headers, response.body))
            call.dialect = plainer
        self._dialect = call.dialect
        return Completion.read(response.body)

    async def _wait_for_leave(self) -> None:
        while (pause := self._paused_until - time.monotonic()) > 0 and not self._is_refused():
            await asyncio.sleep(pause)
        if self._refusal and self._is_refused():
            raise JudgeError(self._refusal.trouble, str(self._refusal))

    def _is_refused(self) -> bool:
        return time.monotonic() < self._refused_until

    def _heed(self, error: JudgeError) -> JudgeError:
        """What the judge says to one call holds for them all."""
        wait = math.inf if error.trouble == Trouble.ACCESS_DENIED else 0
        if isinstance(error, TransientError):
            wait = error.retry_after or 0
        if wait > LONGEST_WAIT:
            self._refusal, self._refused_until = error, time.monotonic() + wait
        else:
            self._paused_until = max(self._paused_until, time.monotonic() + wait)
        return error

    async def _was_cut(self, prompt: str, completion: Completion) -> bool:
        limit = self.settings.context_tokens
        if completion.system_fingerprint == "fp_ollama":
            # Asked each time: Ollama caps the context at the model's own, and may reload it.
            limit = await self._endpoint.ollama_context() or limit
        read, written = completion.prompt_tokens, completion.completion_tokens
        return context.was_cut(prompt, read=read, written=written, context_tokens=limit)


async def ping(settings: JudgeSettings) -> str | None:
    """None if the judge answers a small question by schema, and otherwise what is wrong."""
    quick = settings.model_copy(update={"timeout": min(settings.timeout, PING_TIMEOUT)})
    try:
        async with JudgeClient(quick, retries=0) as client:
            await client.ask(_PING)
    except JudgeError as error:
        return str(error)
    return None
