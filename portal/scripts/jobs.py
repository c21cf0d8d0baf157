import asyncio
from datetime import timedelta

from django.core.exceptions import ValidationError

from evals.conversation import RawConversation, Turn
from evals.judge import JudgeClient, JudgeError
from evals.sanitizer.outcome import Refusal, Sanitized
from evals.sanitizer.policy import Policy
from evals.scripts.bot import BotError, BotSettings, chatting
from evals.scripts.script import TestValues
from portal.environment import SetupError
from portal.judges.connecting import consult
from portal.refusals import words_of
from portal.runs.models import State
from portal.scripts import queries
from portal.scripts.actions.simulating import end_simulation, store_exploration
from portal.scripts.models import Simulation
from portal.transcripts.queries import policy_of, settings_of
from portal.transcripts.sanitizing import load_sanitizer
from portal.work.jobs import GAVE_UP, on_giving_up

TOKENS_A_TURN, INSTRUCTIONS = 500, 2000
HELD = "A judge may read no reply that waits for a redaction review, so none can play the user."


def give_up(simulation_id: int) -> None:
    end_simulation(simulation_id=simulation_id, state=State.STOPPED, problem=GAVE_UP)


@on_giving_up(give_up)
def explore(simulation_id: int) -> timedelta | None:
    """One conversation each time."""
    if not (simulation := Simulation.objects.filter(pk=simulation_id, state=State.RUNNING).first()):
        return None
    if simulation.done >= simulation.total:
        end_simulation(simulation_id=simulation_id, state=State.DONE)
        return None
    try:
        if not simulation.bot or settings_of(simulation.project).require_review:
            raise ValidationError(HELD if simulation.bot else "Its bot has been deleted.")
        bot, policy = queries.settings_of(simulation.bot), policy_of(simulation.project)
        sanitized, unmet = consult(
            simulation.judge,
            lambda client: _converse(simulation, bot, client, policy),
            tokens=INSTRUCTIONS + TOKENS_A_TURN * simulation.max_turns,
        )
    except (ValidationError, SetupError, BotError, JudgeError) as error:
        problem = words_of(error)
        end_simulation(simulation_id=simulation_id, state=State.STOPPED, problem=problem)
        return None
    store_exploration(simulation=simulation, sanitized=sanitized, unmet=unmet)
    return timedelta(0)


async def _converse(
    simulation: Simulation, bot: BotSettings, client: JudgeClient, policy: Policy
) -> tuple[Sanitized, str]:
    from evals.scoring.simulating import simulate  # It imports DeepEval.

    known, stages = TestValues(values=simulation.values), list[Sanitized]()
    turns: list[Turn] = []

    async def answer(said: str) -> str:
        reply = await chat.say(known.fill(said))
        turns.append(Turn(role="user", content=known.mask(said)))
        turns.append(Turn(role="assistant", content=known.mask(reply)))
        # Naming the test values keeps their placeholders from being given to other values.
        raw = RawConversation(turns=tuple(turns), metadata={"knows": list(known.values)})
        [outcome] = await asyncio.to_thread(load_sanitizer().sanitize, [raw], policy)
        if isinstance(outcome, Refusal) or outcome.uncovered_language:
            raise ValidationError(outcome.cause if isinstance(outcome, Refusal) else HELD)
        stages.append(outcome)
        return outcome.conversation.turns[-1].content

    details = f" Their details are {', '.join(known.values)}. They write each exactly so."
    persona = known.mask(simulation.persona) + details * bool(known.values)
    async with chatting(bot) as chat:
        goal = known.mask(simulation.goal)
        unmet = await simulate(
            client, answer, goal=goal, persona=persona, turns=simulation.max_turns
        )
    return stages[-1], unmet
