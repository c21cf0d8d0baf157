"""Scores each case for its test. Whatever is not a verdict is an error here, never a failure."""

import asyncio
import json
import os
import sys
from collections.abc import Iterator
from contextlib import AsyncExitStack
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

import pytest
from pydantic import SecretStr

from evals.conversation import Conversation
from evals.gating import HELD, Outcome, worst
from evals.judge import JudgeClient, JudgeSettings
from evals.result import Result, Trouble
from evals.scoring import score
from evals.scripts.bot import BotSettings
from evals.scripts.playing import SESSIONS, play
from evals.scripts.script import Script

TIMEOUT = 120  # Seconds, for each request to the judge.
HERE = Path(__file__).parent
OUTCOMES: dict[str, Outcome | None] = {}  # By test. None if its set-up broke.


def judge_settings(session: pytest.Session) -> JudgeSettings:
    url, model, key, concurrency = (
        os.environ.get(f"TURNMARK_JUDGE_{name}", "").strip()
        for name in ("URL", "MODEL", "API_KEY", "CONCURRENCY")
    )
    if not (url and model):
        refuse(
            session,
            "This suite needs a judge. Set TURNMARK_JUDGE_URL (ending in /v1), "
            "TURNMARK_JUDGE_MODEL and, if the judge takes a key, TURNMARK_JUDGE_API_KEY.",
        )
    concurrency = concurrency or "8"
    if not (concurrency.isdecimal() and int(concurrency)):
        refuse(session, "TURNMARK_JUDGE_CONCURRENCY must be a whole number, at least 1.")
    if f"deepeval=={version('deepeval')}" not in (HERE / "requirements.txt").read_text().split():
        refuse(session, "Scores drift between DeepEval releases. Install requirements.txt.")
    return JudgeSettings(
        url=url, model=model, api_key=SecretStr(key), concurrency=int(concurrency), timeout=TIMEOUT
    )


def bot_settings() -> BotSettings:
    stored = json.loads((HERE / "bot.json").read_bytes())
    url, key = (os.environ.get(f"TURNMARK_BOT_{name}", "").strip() for name in ("URL", "API_KEY"))
    # A key goes only to an address that was given with it.
    return BotSettings.model_validate(stored | ({"url": url, "key": key} if url else {}))


def refuse(session: pytest.Session, problem: str) -> NoReturn:
    """Every other case would end the same way, so the session stops."""
    session.shouldfail = "the suite is not set up"
    pytest.fail(problem, pytrace=False)


class Scorer:
    """Keeps the judge busy with the coming tests while pytest waits for the present one."""

    def __init__(self, loop: asyncio.Runner, client: JudgeClient | None) -> None:
        self._loop, self._client = loop, client
        self._bot = bot_settings() if (HERE / "bot.json").exists() else None
        source = HERE / ("scripts.json" if self._bot else "conversations.json")
        self._conversations = json.loads(source.read_bytes())
        self._played: dict[str, asyncio.Task[Conversation]] = {}
        self._sessions = asyncio.Semaphore(SESSIONS)
        self._preparing = asyncio.Semaphore(2 * client.settings.concurrency if client else 1)
        self._started: dict[str, asyncio.Task[Result]] = {}

    def start(self, test: Any) -> None:
        self._started[test.nodeid] = self._loop.get_loop().create_task(self._score(test))

    def result(self, test: Any) -> Result:
        if test.nodeid not in self._started:
            self.start(test)
        return self._loop.get_loop().run_until_complete(self._started.pop(test.nodeid))

    async def stop(self) -> None:
        for task in self._started.values():
            task.cancel()
        await asyncio.gather(*self._started.values(), return_exceptions=True)

    async def _score(self, test: Any) -> Result:
        if (number := str(test.callspec.params["case"].transcript)) not in self._conversations:
            return HELD
        if number not in self._played:
            self._played[number] = asyncio.create_task(self._conversation(number))
        conversation = await self._played[number]
        async with self._preparing:
            rubric, humans = test.module.RUBRIC, test.module.SCORE_HUMAN_AGENTS
            return await score(rubric, conversation, self._client, score_humans=humans)

    async def _conversation(self, number: str) -> Conversation:
        if not self._bot:
            return Conversation.model_validate(self._conversations[number])
        async with self._sessions:
            played = await play(Script.model_validate(self._conversations[number]), self._bot)
        return Conversation(**dict(played))


@pytest.fixture(scope="session")
def scorer(request: pytest.FixtureRequest) -> Iterator[Scorer]:
    chosen: list[Any] = request.session.items
    tests = [test for test in chosen if test.path.parent == HERE and "scorer" in test.fixturenames]
    with asyncio.Runner() as loop:
        connections, client = AsyncExitStack(), None
        if any(test.module.RUBRIC.needs_judge for test in tests):
            client = JudgeClient(judge_settings(request.session))
            loop.run(connections.enter_async_context(client))
        scorer = Scorer(loop, client)
        # Under pytest-xdist each process collects every test, and cannot tell which it will run.
        for test in [] if hasattr(request.config, "workerinput") else tests:
            scorer.start(test)
        yield scorer
        loop.run(scorer.stop())
        loop.run(connections.aclose())


@pytest.fixture
def result(request: pytest.FixtureRequest, case: Any, scorer: Scorer) -> Result:
    result = scorer.result(request.node)
    if result.trouble == Trouble.ACCESS_DENIED:
        refuse(request.session, f"{result.reason} See the TURNMARK_JUDGE_* variables.")
    request.node.user_properties.append(("outcome", case.outcome(result.status).value))
    if result.trouble:
        pytest.fail(case.account(result), pytrace=False)
    return result


def pytest_runtest_logreport(report: pytest.TestReport) -> None:
    if outcome := dict(report.user_properties).get("outcome"):
        OUTCOMES[report.nodeid] = Outcome(str(outcome))
    elif report.failed:
        OUTCOMES[report.nodeid] = Outcome.BROKEN if report.when == "call" else None


def pytest_sessionfinish(session: pytest.Session) -> None:
    """The exit statuses of `turnmark evaluate --gate`."""
    outcome = worst(filter(None, OUTCOMES.values()))
    if None in OUTCOMES.values():
        session.exitstatus = 2
    elif OUTCOMES and session.exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        session.exitstatus = outcome.exit_status or session.exitstatus
        if outcome == Outcome.NOT_APPLICABLE:
            print("\nNothing was scored: no rubric applies to these cases.", file=sys.stderr)
