"""Short ways to write a conversation and have it scored."""

import asyncio
import json

from evals.conversation import Conversation, ToolCall, Turn
from evals.judge import JudgeClient, JudgeSettings
from evals.rubric import rubric_adapter
from evals.scoring import score
from tests.fake_judge import FakeJudge, in_turn, raw


def rubric(kind="conversational_geval", **fields):
    if kind == "conversational_geval":
        fields = {"criteria": "It confirms.", "steps": ["Check the time."]} | fields
    return rubric_adapter.validate_python({"kind": kind} | fields)


def user(text):
    return Turn(role="user", content=text)


def bot(text, *passages):
    return Turn(role="assistant", content=text, retrieval_context=passages)


def human(text):
    return Turn(role="assistant", content=text, human=True)


def call(name, **arguments):
    return Turn(role="assistant", tool_calls=[ToolCall(name=name, arguments=json.dumps(arguments))])


def chat(*turns, **metadata):
    """A text is said by the user at an even place, and by the bot at an odd one."""
    turns = [(user, bot)[i % 2](t) if isinstance(t, str) else t for i, t in enumerate(turns)]
    return Conversation(turns=turns, metadata=metadata)


DELIVERY = chat(
    "Move <ORDER_1> to Friday.",
    "Which window works?",
    "After 4 PM, and keep the side-door note.",
    "It is set for Friday.",
)


def with_client(judge, work, **settings):
    async def run():
        async with JudgeClient(JudgeSettings(url=judge.url, model="m", **settings)) as client:
            return await work(client)

    return asyncio.run(run())


def judged(rubric, conversation, reply=None, *, score_humans=False, **settings):
    """The result, and the judge that gave it. `reply` is a function or one reply for all."""
    with FakeJudge(reply if callable(reply) or not reply else in_turn(reply)) as judge:

        def work(client):
            return score(rubric, conversation, client, score_humans=score_humans)

        return with_client(judge, work, **settings), judge


def answers(*given):
    """A `reply` that gives these JSON values in order."""
    return in_turn(*(raw(json.dumps(answer)) for answer in given))


def checked(rubric, conversation, **options):
    return asyncio.run(score(rubric, conversation, None, **options))


def quotes(result, conversation):
    return [(item.turn, item.quote(conversation.turns)) for item in result.evidence]
