"""A judge's trouble is never a quality verdict."""

import asyncio
import json

import pytest

from evals.result import Status, Trouble
from evals.scoring import score
from tests.evals.scoring.cases import DELIVERY, chat, human, judged, rubric, with_client
from tests.fake_judge import FakeJudge, hang, in_turn, raw, status, verdict

GOOD = json.dumps({"reason": "Fine.", "score": 9})


def error(code, message, /, **details):
    return status(code, {"error": {"message": message} | details})


TROUBLES = {
    "hangs": (hang(), Trouble.TIMEOUT),
    "limits requests": (status(429), Trouble.RATE_LIMITED),
    "breaks": (status(503), Trouble.PROVIDER_ERROR),
    "rejects the request": (error(400, "Nope"), Trouble.PROVIDER_ERROR),
    "refuses the key": (status(401), Trouble.ACCESS_DENIED),
    "has no credit": (error(429, "", code="insufficient_quota"), Trouble.ACCESS_DENIED),
    "redirects": (status(307, headers={"Location": "/elsewhere"}), Trouble.UNREACHABLE),
    "declines": (raw("I'm sorry, I can't help with that."), Trouble.REFUSED),
    "filters the reply": (raw(GOOD, "content_filter"), Trouble.REFUSED),
    "filters the prompt": (error(400, "", code="content_filter"), Trouble.REFUSED),
    "overflows": (error(400, "maximum context length is 4096 tokens"), Trouble.TOO_LONG),
    "is cut off": (raw(GOOD, "length"), Trouble.UNREADABLE),
    "writes prose": (raw("I would give it 9."), Trouble.UNREADABLE),
    "writes nothing": (raw(""), Trouble.UNREADABLE),
    "writes half": (raw(GOOD[:-4]), Trouble.UNREADABLE),
    "serves a page": (status(200, "<html>"), Trouble.UNREADABLE),
    "never ends": (status(200, "x" * 2_000_000), Trouble.UNREADABLE),
    "gives two verdicts": (raw(GOOD + GOOD.replace("9", "2")), Trouble.UNREADABLE),
    "only thinks": (raw(f"<think>{GOOD}"), Trouble.UNREADABLE),
    "gives no score": (raw('{"reason": "Fine."}'), Trouble.UNREADABLE),
    "gives no reason": (verdict(9, " "), Trouble.UNREADABLE),
    "gives null": (verdict(None), Trouble.UNREADABLE),
    "gives true": (verdict(True), Trouble.UNREADABLE),
    "gives a word": (verdict("high"), Trouble.UNREADABLE),
    "gives a percentage": (verdict(85), Trouble.OUT_OF_RANGE),
    "gives a fraction": (verdict(0.9), Trouble.OUT_OF_RANGE),
    "gives less than nothing": (verdict(-1), Trouble.OUT_OF_RANGE),
    "gives NaN": (verdict(float("nan")), Trouble.OUT_OF_RANGE),
}


@pytest.mark.parametrize("what", TROUBLES)
def test_the_result_is_unscored_with_its_cause_when_the_judge(what):
    reply, trouble = TROUBLES[what]
    result, judge = judged(rubric(), DELIVERY, reply, timeout=0.2 if what == "hangs" else 30)
    assert (result.status, result.score, result.trouble) == (Status.UNSCORED, None, trouble)
    is_transient = what in ("limits requests", "breaks")
    assert (len(judge.requests), result.usage.retries) == ((5, 4) if is_transient else (1, 0))


def test_a_judge_that_is_gone_leaves_the_result_unscored(monkeypatch):
    monkeypatch.setattr("evals.judge.client.LONGEST_WAIT", 0)
    with FakeJudge() as judge:
        pass
    result = with_client(judge, lambda client: score(rubric(), DELIVERY, client))
    assert result.trouble == Trouble.UNREACHABLE


def test_an_unreadable_verdict_is_paid_for_and_counted():
    result, _ = judged(rubric(), DELIVERY, verdict(85))
    assert result.usage.prompt_tokens > 0


def test_transport_retries_are_counted_apart_from_the_verdict():
    result, _ = judged(rubric(), DELIVERY, in_turn(status(500), status(429), verdict(9)))
    assert (result.status, result.usage.retries) == (Status.PASSED, 2)


@pytest.mark.parametrize("silent", [chat("Hello?"), chat("Hello?", " "), chat("Hi", human("Hi"))])
@pytest.mark.parametrize("kind", ["conversational_geval", "turn_relevancy"])
def test_a_conversation_without_a_reply_is_unscored(kind, silent):
    result, judge = judged(rubric(kind), silent)
    assert (result.trouble, judge.requests) == (Trouble.NO_REPLY, [])


def test_a_conversation_that_cannot_fit_the_context_is_not_sent():
    result, judge = judged(rubric(), chat("word " * 5000, "Ok"), context_tokens=4096)
    assert (result.trouble, judge.requests) == (Trouble.TOO_LONG, [])


@pytest.mark.parametrize(
    ("loaded", "read", "trouble"),
    [
        (3000, 3000, Trouble.TOO_LONG),
        (3000, 2950, Trouble.TOO_LONG),  # The context filled up during the reply.
        (None, 4096, Trouble.TOO_LONG),  # A proxy hides /api/ps.
        (32768, 9000, None),
    ],
)
def test_a_prompt_that_ollama_cut_silently_gives_no_verdict(loaded, read, trouble):
    usage = {"prompt_tokens": read, "completion_tokens": 60}
    long = chat("Where is my parcel? " * 1800, "On its way.")
    with FakeJudge(in_turn(raw(GOOD, usage=usage, system_fingerprint="fp_ollama"))) as judge:
        judge.ollama_models = loaded and [{"name": "m:latest", "context_length": loaded}]
        result = with_client(judge, lambda client: score(rubric(), long, client))
    assert result.trouble == trouble
    assert len(judge.requests[0]["messages"]) == 1


def test_a_round_token_count_alone_is_no_sign_of_a_cut():
    russian = chat("Где моя посылка? " * 400, "Уже в пути.")
    result, _ = judged(rubric(), russian, raw(GOOD, usage={"prompt_tokens": 2048}))
    assert result.status == Status.PASSED


def test_after_one_trouble_a_metrics_other_calls_are_dropped():
    async def work(client):
        result = await score(rubric("turn_relevancy"), chat(*["Hi", "Hello"] * 20), client)
        await asyncio.sleep(0.05)
        return result, len(asyncio.all_tasks())

    with FakeJudge(in_turn(raw("junk"), hang())) as judge:
        result, tasks = with_client(judge, work, concurrency=2)
    assert (result.trouble, tasks) == (Trouble.UNREADABLE, 1)
    assert len(judge.requests) <= 3


def test_deepeval_cannot_swap_the_cause_for_its_own_error():
    reply = error(404, "No model has a maximum context length like that")
    result, _ = judged(rubric(), DELIVERY, reply)
    assert result.trouble == Trouble.ACCESS_DENIED
