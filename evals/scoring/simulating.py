"""DeepEval's ConversationSimulator as the user. It reads the bot only through `answer`."""

from collections.abc import Awaitable, Callable
from typing import Any

from evals.judge import JudgeClient
from evals.scoring import offline_deepeval as deepeval
from evals.scoring.interview import Interview
from evals.scoring.metrics.answers import Answers
from evals.scoring.transcript import without_markup


async def simulate(
    client: JudgeClient,
    answer: Callable[[str], Awaitable[str]],
    *,
    goal: str,
    persona: str,
    turns: int,
) -> str:
    """Return why the goal is unmet after at most that many user turns, or nothing if it is met."""

    async def call_bot(input: str) -> Any:
        return deepeval.Turn(role="assistant", content=without_markup(await answer(input)))

    goal, persona = without_markup(goal), without_markup(persona)
    golden = deepeval.ConversationalGolden(
        scenario=goal, expected_outcome=goal, persona=deepeval.Persona(characteristics=persona)
    )
    with Interview(client) as interview:
        answers = Answers(interview, "simulation")
        simulator = deepeval.ConversationSimulator(call_bot, simulator_model=answers.model)  # type: ignore[arg-type]
        # Its public method runs an event loop and a progress bar of its own.
        case = await simulator._a_simulate_single_conversation(golden, turns)
        if not hasattr(answers.given[-1], "is_complete"):  # It stops at the cap without asking.
            await simulator.stopping_controller.a_check_expected_outcome(case.turns, golden)
    verdict = answers.given[-1]
    return "" if verdict.is_complete else str(verdict.reason) or "The goal was not met."
