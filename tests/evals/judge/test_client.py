import asyncio
import json
import time
from email.utils import formatdate

import pytest

from evals.judge import JudgeClient, JudgeError, JudgeSettings, Question, object_schema, ping
from evals.judge.errors import http_error
from evals.result import Trouble
from tests.evals.scoring.cases import with_client
from tests.fake_judge import FakeJudge, in_turn, raw, status

QUESTION = Question("ping", "Reply in JSON.", object_schema(ok={"type": "boolean"}))
OK = '{"ok": true}'


def ask(judge, times=1, **settings):
    def work(client):
        asks = (client.ask(QUESTION) for _ in range(times))
        return asyncio.gather(*asks, return_exceptions=True)

    return with_client(judge, work, **settings)


def complaint(message, code=400, /, **details):
    return status(code, {"error": {"message": message} | details})


def timed(times, reply):
    def stamped(prompt):
        times.append(time.monotonic())
        return reply(prompt)

    return stamped


def test_no_more_requests_than_the_concurrency_are_in_flight():
    with FakeJudge(latency=0.1) as judge:
        ask(judge, 9, concurrency=3)
    assert judge.most_at_once == 3


def test_retry_after_holds_back_every_call_and_not_only_the_one_that_got_it():
    times, one_at_a_time = [], asyncio.Lock()
    replies = in_turn(status(429, headers={"Retry-After": "0.3"}), raw(OK))

    async def ask_twice(url):
        settings = JudgeSettings(url=url, model="m")
        async with JudgeClient(settings, gate=lambda: one_at_a_time) as client:
            return await asyncio.gather(client.ask(QUESTION), client.ask(QUESTION))

    with FakeJudge(timed(times, replies)) as judge:
        answers = asyncio.run(ask_twice(judge.url))
    assert sorted(answer.usage.retries for answer in answers) == [0, 1]
    assert times[1] - times[0] >= 0.3


def test_without_retry_after_it_backs_off_by_itself():
    times = []
    with FakeJudge(timed(times, in_turn(status(502, headers={}), raw(OK)))) as judge:
        [answer] = ask(judge)
    assert answer.data == {"ok": True}
    assert times[1] - times[0] >= 0.25


@pytest.mark.parametrize(
    ("headers", "body", "seconds"),
    [
        ({"Retry-After": "7"}, "", 7),
        ({"Retry-After": "7", "Retry-After-Ms": "6100"}, "", 6.1),
        ({}, '[{"error": {"details": [{"retryDelay": "11s"}]}}]', 11),
        ({"Retry-After": "soon"}, "Too many tokens, please wait", None),
    ],
)
def test_the_wait_is_read_wherever_providers_put_it(headers, body, seconds):
    assert http_error(429, headers, body).retry_after == seconds


def test_retry_after_may_be_a_date():
    date = formatdate(time.time() + 30, usegmt=True)
    assert 20 < http_error(503, {"Retry-After": date}, "").retry_after <= 30


DAILY = {"violations": [{"quotaId": "GenerateRequestsPerDayPerProjectPerModel-FreeTier"}]}


@pytest.mark.parametrize(
    ("reply", "trouble", "words"),
    [
        (status(401), Trouble.ACCESS_DENIED, "API key"),
        (status(400, [{"error": {"message": "API key not valid"}}]), Trouble.ACCESS_DENIED, "key"),
        (complaint("", 429, code="insufficient_quota"), Trouble.ACCESS_DENIED, "credit"),
        (complaint("Your credit balance is too low"), Trouble.ACCESS_DENIED, "credit"),
        (complaint("Quota exceeded", 429, details=[DAILY]), Trouble.ACCESS_DENIED, "today"),
        (complaint("model 'm' not found", 404), Trouble.ACCESS_DENIED, "'m' not found"),
        (status(429, headers={"Retry-After": "3600"}), Trouble.RATE_LIMITED, "limiting"),
    ],
)
def test_a_refusal_that_will_not_pass_ends_the_waiting_calls_unsent(reply, trouble, words):
    with FakeJudge(in_turn(reply)) as judge:
        errors = ask(judge, 20, concurrency=1)
    assert {error.trouble for error in errors} == {trouble}
    assert all(words in str(error) for error in errors)
    assert len(judge.requests) == 1


def test_it_learns_what_a_provider_rejects_and_records_what_was_used():
    replies = in_turn(
        complaint("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
        complaint("Unsupported value: 'temperature' does not support 0 with this model."),
        complaint("'response_format' of type 'json_schema' is not supported with this model."),
        raw(OK, model="m-2027-01"),
    )
    with FakeJudge(replies) as judge:
        first, second = ask(judge, 2, concurrency=1)
    used = {"response_format": "json_object", "max_completion_tokens": 8192, "model": "m-2027-01"}
    assert first.usage.parameters == second.usage.parameters == used
    assert first.usage.retries == 0
    assert len(judge.requests) == 5
    assert judge.requests[-1].keys() == {"messages", *used}


@pytest.mark.parametrize(
    "said",
    [
        "maximum context length is 4096 tokens (900 in the messages, 8192 in the completion)",
        "maximum context length is 4096 tokens. However, you requested 8192 output tokens",
    ],
)
def test_a_reply_limit_that_overflows_vllms_context_is_dropped(said):
    with FakeJudge(in_turn(complaint(said), complaint(said), raw(OK))) as judge:
        [answer] = ask(judge)
    assert answer.usage.parameters == {"response_format": "json_schema", "temperature": 0}


def test_a_provider_that_rejects_everything_is_not_asked_for_ever():
    with FakeJudge(in_turn(complaint("Bad temperature, max_tokens or schema"))) as judge:
        [error] = ask(judge)
    assert (error.trouble, len(judge.requests)) == (Trouble.PROVIDER_ERROR, 6)


@pytest.mark.parametrize(
    "content",
    [
        f"```json\n{OK}\n```",
        f"Here is my answer: {OK} I hope that helps.",
        f'<think>Perhaps {{"ok": false}}?</think>\n{OK}',
        f'Perhaps {{"ok": false}}?</think>{OK}',
        [{"type": "thinking", "text": '{"ok": false}'}, {"type": "text", "text": OK}],
    ],
)
def test_the_answer_is_found_inside_fences_prose_and_thinking(content):
    with FakeJudge(in_turn(raw("", choices=[{"message": {"content": content}}]))) as judge:
        [answer] = ask(judge)
    assert answer.data == {"ok": True}


def test_the_key_is_sent_in_a_header_and_never_comes_back_in_an_error():
    with FakeJudge(in_turn(complaint("No such deployment for sk-secret-123", 404))) as judge:
        [error] = ask(judge, api_key=" sk-secret-123\n")
    assert isinstance(error, JudgeError)
    assert "sk-secret" not in str(error) + json.dumps(judge.requests)
    assert judge.headers[0]["Authorization"] == "Bearer sk-secret-123"
    assert "api-key" not in judge.headers[0]


def test_azures_dated_address_works_as_its_portal_shows_it():
    with FakeJudge() as judge:
        url = f"{judge.url}/chat/completions?api-version=2024-10-21"
        assert asyncio.run(ping(JudgeSettings(url=url, model="m", api_key="key"))) is None
    assert judge.headers[0]["api-key"] == "key"


def test_a_ping_says_what_is_wrong_with_an_address():
    with FakeJudge() as judge:
        without_v1 = JudgeSettings(url=judge.url.removesuffix("/v1"), model="m")
        assert "ends in /v1" in asyncio.run(ping(without_v1))
        no_scheme = JudgeSettings(url=judge.url.removeprefix("http://"), model="m")
        assert "starts with http://" in asyncio.run(ping(no_scheme))
