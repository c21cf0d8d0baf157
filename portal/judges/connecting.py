"""From a stored judge to a client that reaches it."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import AsyncExitStack, ExitStack, contextmanager
from typing import TypeVar

from django.core.exceptions import ValidationError
from pydantic import SecretStr

from evals.judge import JudgeClient, JudgeError, JudgeSettings, ping
from portal.embedded import local_judge
from portal.environment import SetupError
from portal.judges.gate import Gate
from portal.judges.keys import key_of
from portal.judges.models import Judge, Source

Answer = TypeVar("Answer")


def _settings_of(judge: Judge) -> JudgeSettings:
    if judge.is_retired:
        raise SetupError(f"The judge {judge} has been removed or changed. Use another.")
    return JudgeSettings(
        url=judge.url,
        model=judge.model,
        api_key=SecretStr(key_of(judge)),
        concurrency=judge.concurrency,
        timeout=judge.timeout,
        context_tokens=judge.context_tokens,
    )


@contextmanager
def client_for(
    judge: Judge, loop: asyncio.Runner, *, tokens: Callable[[], int]
) -> Iterator[JudgeClient]:
    """A local judge runs for as long as the block does, with room for that many tokens."""
    settings, connections = _settings_of(judge), AsyncExitStack()
    with ExitStack() as stack:
        if judge.source == Source.LOCAL:
            endpoint = stack.enter_context(local_judge.serving(judge.model, tokens=tokens()))
            settings = settings.model_copy(update=vars(endpoint))
        stack.callback(lambda: loop.run(_hang_up(connections)))
        gate = loop.run(connections.enter_async_context(Gate(judge)))
        yield loop.run(connections.enter_async_context(JudgeClient(settings, gate=gate.passage)))


async def _hang_up(connections: AsyncExitStack) -> None:
    """Calls in flight end first, or they would take the closed connections for a judge's fault."""
    while calls := asyncio.all_tasks() - {asyncio.current_task()}:
        for call in calls:
            call.cancel()
        await asyncio.wait(calls, timeout=0.05)  # The Redis client can swallow a cancellation.
    await connections.aclose()


def reach(judge: Judge) -> None:
    if problem := asyncio.run(ping(_settings_of(judge))):
        raise ValidationError(problem)


def consult(
    judge: Judge, ask: Callable[[JudgeClient], Awaitable[Answer]], *, tokens: int
) -> Answer:
    """For work that stores no result, where a judge's trouble is simply shown to whoever asked."""

    async def answer(client: JudgeClient) -> Answer:
        return await ask(client)

    try:
        with asyncio.Runner() as loop, client_for(judge, loop, tokens=lambda: tokens) as client:
            return loop.run(answer(client))
    except (JudgeError, SetupError) as error:
        raise ValidationError(str(error)) from None
