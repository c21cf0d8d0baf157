"""When the next request may start: evenly spaced, and never while the judge has said to wait."""

import asyncio
import time
from collections.abc import Callable


class Pacer:
    def __init__(self, requests_per_minute: float | None) -> None:
        self._interval = 60 / requests_per_minute if requests_per_minute else 0
        self._next_start = 0.0
        self._queue = asyncio.Lock()

    async def wait(self, unless: Callable[[], bool]) -> None:
        async with self._queue:
            while (delay := self._next_start - time.monotonic()) > 0 and not unless():
                await asyncio.sleep(delay)
            self._next_start = time.monotonic() + self._interval

    def hold(self, seconds: float) -> None:
        self._next_start = max(self._next_start, time.monotonic() + seconds)
