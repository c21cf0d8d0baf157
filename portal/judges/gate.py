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

_PLACE_IN_LINE = """
redis.call('ZADD', KEYS[1], 'NX', redis.call('INCR', KEYS[2]), ARGV[1])
return redis.call('ZRANK', KEYS[1], ARGV[1])
"""
_MILLISECONDS_TO_WAIT = """
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local turn = math.max(now, tonumber(redis.call('GET', KEYS[1]) or 0))
redis.call('SET', KEYS[1], turn + ARGV[1], 'PXAT', math.ceil(turn + ARGV[1]))
return turn - now
"""


class Gate:
    def __init__(self, judge: Judge) -> None:
        self._concurrency, self._per_minute = judge.concurrency, judge.requests_per_minute
        self._line = f"turnmark:judge:{judge.pk}"
        self._owner = f"turnmark:caller:{uuid.uuid4().hex}"
        self._numbers = itertools.count()
        self._tickets: set[str] = set()

    async def __aenter__(self) -> Self:
        self._redis = Redis.from_url(
            settings.REDIS_URL, decode_responses=True, max_connections=2000
        )
        self._heart = asyncio.create_task(self._keep_beating())
        return self

    async def __aexit__(self, *exception: object) -> None:
        self._heart.cancel()
        with suppress(RedisError):
            await self._redis.delete(self._owner)
            await self._clear_the_dead()
        await self._redis.aclose()

    @asynccontextmanager
    async def passage(self) -> AsyncIterator[None]:
        ticket = f"{self._owner}/{next(self._numbers)}"
        self._tickets.add(ticket)
        try:
            keys = (self._line, f"{self._line}:count")
            while await self._insist(_PLACE_IN_LINE, 2, *keys, ticket) >= self._concurrency:
                await asyncio.sleep(POLL_SECONDS)
            if self._per_minute:
                key, spacing = f"{self._line}:next", 60_000 / self._per_minute
                await asyncio.sleep(
                    await self._insist(_MILLISECONDS_TO_WAIT, 1, key, spacing) / 1000
                )
            yield
        finally:
            self._tickets.discard(ticket)
            with suppress(RedisError):
                await self._redis.zrem(self._line, ticket)

    async def _insist(self, *script: Any) -> int:
        """While Redis is away, nobody knows what the other workers send, so nobody sends."""
        while True:
            try:
                return int(await self._redis.eval(*script))
            except RedisError:
                await asyncio.sleep(HEARTBEAT_SECONDS / 4)

    async def _keep_beating(self) -> None:
        while True:
            with suppress(RedisError):
                await self._redis.set(self._owner, 1, ex=LIFE_SECONDS)
                await self._clear_the_dead()
            await asyncio.sleep(HEARTBEAT_SECONDS)

    async def _clear_the_dead(self) -> None:
        """Take out the tickets of workers that were killed, and ours that Redis never saw leave."""
        line: Any = await self._redis.zrange(self._line, 0, -1)
        owners = {ticket: ticket.partition("/")[0] for ticket in line}
        dead = {owner for owner in set(owners.values()) if not await self._redis.exists(owner)}
        if stale := [
            ticket
            for ticket, owner in owners.items()
            if (owner == self._owner and ticket not in self._tickets) or owner in dead
        ]:
            await self._redis.zrem(self._line, *stale)
