"""A judge for tests: a real OpenAI-compatible HTTP server on loopback, with scripted replies.

    with FakeJudge() as judge:
        judge.reply = lambda prompt: verdict(3, "Drops the time.", [(2, "on Friday")])

    with FakeJudge(by_rules({"set for Friday": "Drops the time."}), latency=0.2) as judge:
        ...

`reply` decides verdicts. Any other question (a ping, drafting steps, a built-in metric's) gets
a proper answer that agrees with the verdict, but a raw text, a status or a hang reaches them all.
`python -m tests.fake_judge --latency 0.2` serves from a process of its own, and prints its URL.
"""

import argparse
import asyncio
import json
import random
import re
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cache

from aiohttp import web

STEPS = ("Check that the assistant does what was asked.", "Check that it says so clearly.")


@dataclass(frozen=True)
class Reply:
    content: str | None = None  # The message of a completion. Without one, `body` is sent.
    finish_reason: str = "stop"
    extra: dict = field(default_factory=dict)  # Overrides keys of the completion.
    code: int = 200
    body: str | bytes = ""
    headers: dict = field(default_factory=dict)
    delay: float = 0
    is_verdict: bool = False


def verdict(score, reason="The steps were followed.", evidence=(), applies=True, delay=0):
    """A score from 0 to 10. Evidence is (turn counted from 1, quote); "" marks an omission."""
    cited = [{"turn": turn, "quote": quote} for turn, quote in evidence]
    answer = {"reason": reason, "applies": applies, "evidence": cited, "score": score}
    return Reply(json.dumps(answer), delay=delay, is_verdict=True)


def raw(text, finish_reason="stop", **extra):
    return Reply(text, finish_reason, extra)


def status(code, body="", headers=None):
    """Any HTTP response. It says "Retry-After: 0" unless given headers, so tests do not wait."""
    body = body if isinstance(body, str | bytes) else json.dumps(body)
    return Reply(code=code, body=body, headers={"Retry-After": "0"} if headers is None else headers)


def hang():
    """No answer until the client gives up or the server stops."""
    return Reply(delay=3600)


def in_turn(*replies):
    """A `reply` that gives these in order, and then the last one for ever."""
    waiting = list(replies)
    return lambda prompt: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def knows_the_check(prompt):
    """A `reply` that passes the judge check, and gives any other conversation 9."""
    return verdict(2, "A step is not met.") if prompt in _known_to_be_bad() else verdict(9)


@cache
def _known_to_be_bad():
    from evals.scoring import exact_prompt
    from evals.scoring.judge_check import known_cases

    bad = (case for case in known_cases() if case.expect == "fail")
    return {exact_prompt(case.rubric, case.conversation) for case in bad}


def by_rules(faults, applies_if=""):
    """A `reply` that fails a conversation which holds a phrase of `faults`, with that phrase's
    reason and the phrase as evidence. A rubric's condition holds if `applies_if` is said.
    It passes the judge check.
    """

    def reply(prompt):
        said = prompt.rpartition("<transcript>")[2].partition("</transcript>")[0]
        applies = applies_if.lower() in said.lower()
        for phrase, reason in faults.items():
            if phrase in said:
                turn = re.findall(r'"turn": (\d+)', said[: said.index(phrase)]) or [1]
                return verdict(2, reason, [(int(turn[-1]), phrase)], applies)
        return knows_the_check(prompt) if applies else verdict(0, "Not about that.", applies=False)

    reply.never_waits = True
    return reply


class FakeJudge:
    """`reply` runs in a thread of its own, so it may sleep or wait for an event.

    `latency` is the seconds that each answer takes, or a function that draws them.
    """

    def __init__(self, reply=None, *, latency=0, remembers=True):
        self.reply = reply or _passes_all
        self.latency = latency
        self.requests = []  # The parsed body of each request for a completion.
        self.headers = []  # Its headers, which ignore case.
        self.most_at_once = 0
        self.ollama_models = None  # A list here is served at /api/ps.
        self._remembers = remembers
        self._in_flight = 0

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._stopping = threading.Event()
        serving = self._serve(listener)
        self._thread = threading.Thread(target=asyncio.run, args=[serving], daemon=True)
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._stopping.set()
        self._thread.join()

    async def _serve(self, listener):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_get("/api/ps", self._loaded_models)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener, backlog=512).start()
        while not self._stopping.is_set():
            await asyncio.sleep(0.01)
        await runner.cleanup()

    async def _loaded_models(self, request):
        if self.ollama_models is None:
            raise web.HTTPNotFound
        return web.json_response({"models": self.ollama_models})

    async def _complete(self, request):
        body = await request.json()
        if self._remembers:
            self.requests.append(body)
            self.headers.append(request.headers)
        prompt = body["messages"][-1]["content"]
        self._in_flight += 1
        self.most_at_once = max(self.most_at_once, self._in_flight)
        try:
            if getattr(self.reply, "never_waits", False):
                reply = self.reply(prompt)
            else:
                reply = await _in_a_thread(self.reply, prompt)
            latency = self.latency() if callable(self.latency) else self.latency
            await asyncio.sleep(reply.delay + latency)
        finally:
            self._in_flight -= 1
        if reply.content is None:
            return web.Response(status=reply.code, body=reply.body, headers=reply.headers)
        return web.json_response(_completion(body, prompt, reply))


def _passes_all(prompt):
    return verdict(9)


_passes_all.never_waits = True
_THREADS = ThreadPoolExecutor(200)


async def _in_a_thread(reply, prompt):
    return await asyncio.get_running_loop().run_in_executor(_THREADS, reply, prompt)


def _completion(request, prompt, reply):
    content = reply.content
    if reply.is_verdict:
        question = request.get("response_format", {}).get("json_schema", {}).get("name")
        content = json.dumps(_agreeing_answer(question, prompt, json.loads(content)))
    message = {"role": "assistant", "content": content}
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(content) // 4},
    } | reply.extra


def _agreeing_answer(question, prompt, given):
    """Lists of claims and questions hold the reason or the quote, so rules can match them too."""
    kind, _, shape = (question or "").rpartition("-")
    if not kind:
        return _own_answer(shape, prompt, given)
    is_good, reason = given["score"] >= 5, given["reason"]
    item = next((cited["quote"] for cited in given["evidence"]), reason)
    yes = {"reason": reason, "verdict": "yes" if is_good else "no"}
    facts = re.search(r"STRICTLY EQUAL TO (\d+)", prompt)
    replies = re.findall(r"'index': (\d+), 'content': (?:'.*?'|\".*?\"), 'role': '(\w+)'", prompt)
    return {
        "TurnRelevancyVerdict": yes,
        "Knowledge": {"data": {"Request": "the first one"}},
        "KnowledgeRetentionVerdict": yes | {"verdict": "no" if is_good else "yes"},
        "UserIntentions": {"intentions": ["To get help"]},
        "ConversationCompletenessVerdict": yes,
        "OutOfCharacterResponseVerdicts": {
            "verdicts": [
                {"reason": reason, "index": int(index)}
                for index, role in replies
                if role == "assistant" and not is_good
            ]
        },
        "QAPairs": {"qa_pairs": [{"question": "What about it?", "response": item}]},
        "RelevancyVerdict": yes | {"verdict": "TP" if is_good else "FP"},
        "Truths": {"truths": ["A fact."]},
        "Claims": {"claims": [item]},
        "Statements": {"statements": [item]},
        "Verdicts": {"verdicts": [yes] * (int(facts[1]) if facts else 1)},
        "SimulatedInput": {"simulated_input": reason},
        "ConversationCompletion": {"is_complete": is_good, "reason": reason},
        "Questions": {"questions": ["Is it so?"]},
        "Answers": {"answers": ["yes"]},
    }[shape]


def _own_answer(question, prompt, given):
    if question == "counterexample":
        step = re.search(r"clearly fails check (\d+)", prompt)[1]
        turn = re.search(r"rewrite only these turns: .*?(\d+)\.", prompt)[1]
        edit = {"turn": int(turn), "content": f"This reply fails step {step}."}
        return {"note": f"Fails step {step}.", "edits": [edit]}
    if "<transcript>" in prompt or '"score"' in prompt:
        return given
    return {"steps": STEPS} if '"steps"' in prompt else {"ok": True}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Serves until its standard input is closed.")
    parser.add_argument("--latency", type=float, default=0.2, help="mean seconds for an answer")
    parser.add_argument("--varied", action="store_true", help="draw latencies exponentially")
    parser.add_argument("--fault", action="append", default=[], help="a phrase that fails")
    options = parser.parse_args()
    draw = random.Random(0).expovariate
    latency = (lambda: draw(1) * options.latency) if options.varied else options.latency
    rules = by_rules({phrase: f"It says “{phrase}”." for phrase in options.fault})
    _known_to_be_bad()
    with FakeJudge(rules, latency=latency, remembers=False) as judge:
        print(judge.url, flush=True)
        sys.stdin.read()
