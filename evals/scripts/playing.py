from typing import Any

from evals.conversation import RawConversation, Turn
from evals.scoring.expectations import BOT_TROUBLE, EXPECTATIONS
from evals.scripts.bot import BotError, BotSettings, chatting
from evals.scripts.script import Script

SESSIONS = 4  # With one bot at once.


async def play(script: Script, bot: BotSettings) -> RawConversation:
    """The expectations travel with the replies, so that one mapping sanitizes them both."""
    turns = []
    metadata: dict[str, Any] = {"scenario": script.goal, EXPECTATIONS: list(script.expectations())}
    async with chatting(bot) as chat:
        try:
            for step in script.turns:
                turns.append(Turn(role="user", content=script.mask(step.user)))
                reply = await chat.say(script.fill(step.user))
                turns.append(Turn(role="assistant", content=script.mask(reply)))
        except BotError as error:
            metadata[BOT_TROUBLE] = f"At turn {len(turns) + 1}: {error}"
    return RawConversation(turns=tuple(turns), metadata=metadata)
