"""Keeps a judge busy from synchronous code, which stores what is done between waves."""

import asyncio
import logging
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from evals.judge import JudgeClient
from evals.result import Result, Status, Trouble
from evals.scoring import estimate, score
from portal.runs.cases import PAGE, Case
from portal.runs.models import Run

logger = logging.getLogger(__name__)

WAVE_SECONDS = 0.1  # Replies wait while a wave is stored, so waves are small.
CRASHED = Result(
    status=Status.UNSCORED,
    trouble=Trouble.CRASHED,
    reason="Scoring broke on this transcript. The worker's log says where.",
)


class Scorer:
    def __init__(self, run: Run, loop: asyncio.Runner, client: JudgeClient | None) -> None:
        self.run, self.loop, self.client = run, loop, client
        self.problem = ""  # Why the run cannot go on.
        concurrency = client.settings.concurrency if client else 1
        # As many again have their prompts ready for a free slot. The rest wait unprepared.
        self._preparing = asyncio.Semaphore(2 * concurrency)
        self._window = 200 + 4 * concurrency
        self._committed = run.cost or Decimal(0)  # Spent, or set aside for calls in flight.

    def waves(self, cases: Iterator[Case]) -> Iterator[list[Case]]:
        """Yield the cases that have been scored, several times a second, even if none has."""
        flying: set[asyncio.Task[Case]] = set()
        while True:
            room = 0 if self.problem else min(PAGE, self._window - len(flying))
            for case in islice(cases, room):
                flying.add(self.loop.get_loop().create_task(self._settle(case)))
            if not flying:
                return
            done, flying = self.loop.run(asyncio.wait(flying, timeout=WAVE_SECONDS))
            yield [case for task in done if (case := task.result()).result]

    async def _settle(self, case: Case) -> Case:
        if not case.result:
            async with self._preparing:
                if not self.problem:
                    case.result = await self._score_within_cap(case)
        return case

    async def _score_within_cap(self, case: Case) -> Result | None:
        if self.run.cap is None:
            return await self._score(case)
        expected = estimate(case.version.definition, case.conversation)
        set_aside = self.run.price_of(expected.prompt_tokens, expected.completion_tokens) or 0
        if self._committed + set_aside > self.run.cap:
            self.problem = "Going on would pass the spending cap. Raise it to resume."
            return None
        self._committed += set_aside
        if result := await self._score(case):
            spent = self.run.price_of(result.usage.prompt_tokens, result.usage.completion_tokens)
            self._committed += (spent or 0) - set_aside
        return result

    async def _score(self, case: Case) -> Result | None:
        definition, humans = case.version.definition, self.run.score_humans
        try:
            result = await score(definition, case.conversation, self.client, score_humans=humans)
        except Exception:
            logger.exception("Scoring transcript %d broke.", case.transcript.pk)
            return CRASHED
        if result.trouble == Trouble.ACCESS_DENIED:
            self.problem = result.reason  # Every other case would end the same way.
            return None
        return result
