"""Holds a judge's limits across every worker. Requests pass in the order in which they came."""

import asyncio
import itertools
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any, Self

from django.conf import settings
from redis import RedisError
from redis.asyncio import Redis

from portal.judges.models import Judge

POLL_SECONDS = 0.025
HEARTBEAT_SECONDS = 2
LIFE_SECONDS = 10

# Makes the line hold exactly the caller's tickets, and none of a caller that was killed. Since
# each call states them all, a lost call or an emptied Redis is mended by the next one.
_FRONT_OF_LINE = """
local line, count, caller = KEYS[1], KEYS[2], KEYS[3]
redis.call('SET', caller, 1, 'EX', ARGV[1])
local held, alive = {}, {}
for index = 3, #ARGV do held[ARGV[index]] = true end
for _, ticket in ipairs(redis.call('ZRANGE', line, 0, -1)) do
    local owner = string.match(ticket, '^[^/]*')
    alive[owner] = alive[owner] or redis.call('EXISTS', owner)
    if alive[owner] == 0 or (owner == caller and not held[ticket]) then
        redis.call('ZREM', line, ticket)
    end
    held[ticket] = nil
end
for index = 3, #ARGV do
    if held[ARGV[index]] then redis.call('ZADD', line, redis.call('INCR', count), ARGV[index]) end
end
return redis.call('ZRANGE', line, 0, ARGV[2] - 1)
"""
_MILLISECONDS_TO_WAIT = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
redis.call('SET', KEYS[1], turn + ARGV[1], 'PXAT', math.ceil(turn + ARGV[1]))
return turn - now
"""


class Gate:
    """While Redis is away, nobody knows what the other workers send, so nobody passes."""

    def __init__(self, judge: Judge) -> None:
        self._concurrency, self._per_minute = judge.concurrency, judge.requests_per_minute
        self._line = f"turnmark:judge:{judge.pk}"
        self._caller = f"turnmark:caller:{uuid.uuid4().hex}"
        self._numbers = itertools.count()
        self._admitted: dict[str, asyncio.Event] = {}
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._redis = Redis.from_url(
            settings.REDIS_URL, decode_responses=True, max_connections=2000
        )
        self._keeper = asyncio.create_task(self._keep_in_step())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._keeper.cancel()
        with suppress(RedisError):
            await self._redis.delete(self._caller)
        await self._redis.aclose()

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        ticket = f"{self._caller}/{next(self._numbers)}"
        self._admitted[ticket] = asyncio.Event()
        self._changed.set()
        try:
            await self._admitted[ticket].wait()
            if self._per_minute:
                await asyncio.sleep(await self._seconds_until_turn(60_000 / self._per_minute))
            yield
        finally:
            del self._admitted[ticket]
            self._changed.set()

    async def _seconds_until_turn(self, spacing: float) -> float:
        while True:
            try:
                key = f"{self._line}:next"
                return int(await self._run(_MILLISECONDS_TO_WAIT, [key], spacing)) / 1000
            except RedisError:
                await asyncio.sleep(HEARTBEAT_SECONDS / 4)

    async def _keep_in_step(self) -> None:
        keys = [self._line, f"{self._line}:count", self._caller]
        while True:
            self._changed.clear()
            with suppress(RedisError):
                given = (LIFE_SECONDS, self._concurrency, *self._admitted)
                for ticket in await self._run(_FRONT_OF_LINE, keys, *given):
                    if ticket in self._admitted:
                        self._admitted[ticket].set()
            all_are_in = all(each.is_set() for each in self._admitted.values())
            with suppress(TimeoutError):
                async with asyncio.timeout(HEARTBEAT_SECONDS if all_are_in else POLL_SECONDS):
                    await self._changed.wait()

    async def _run(self, script: str, keys: list[str], *arguments: Any) -> Any:
        return await self._redis.eval(script, len(keys), *keys, *arguments)
