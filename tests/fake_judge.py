"""A judge for tests: a real OpenAI-compatible HTTP server on loopback, with scripted replies.

    with FakeJudge() as judge:
        judge.reply = lambda prompt: verdict(3, "Drops the time.", [(2, "on Friday")])

`reply` decides verdicts. Pings and step drafting get a proper answer even when it returns a
verdict, but a raw text, a status or a hang reaches them too.
"""

import asyncio
import json
import socket
import threading
from dataclasses import dataclass, field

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
    from evals.scoring.judge_check import known_cases
    from evals.scoring.prompt import preview

    bad = (case for case in known_cases() if case.expect == "fail")
    is_bad = any(prompt == preview(case.rubric, case.conversation) for case in bad)
    return verdict(2, "A step is not met.") if is_bad else verdict(9)


class FakeJudge:
    """`reply` runs in a thread of its own, so it may sleep or wait for an event."""

    def __init__(self, reply=None):
        self.reply = reply or (lambda prompt: verdict(9))
        self.requests = []  # The parsed body of each request for a completion.
        self.headers = []  # Its headers, which ignore case.
        self.most_at_once = 0
        self.ollama_models = None  # A list here is served at /api/ps.
        self._in_flight = 0

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __enter__(self):
        listener = socket.create_server(("127.0.0.1", 0), backlog=512)
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/v1"
        self._loop = asyncio.new_event_loop()
        self._stopping = asyncio.Event()
        serving = self._serve(listener)
        self._thread = threading.Thread(
            target=self._loop.run_until_complete, args=[serving], daemon=True
        )
        self._thread.start()
        return self

    def __exit__(self, *exception):
        self._loop.call_soon_threadsafe(self._stopping.set)
        self._thread.join()
        self._loop.close()

    async def _serve(self, listener):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/chat/completions", self._complete)
        app.router.add_get("/api/ps", self._loaded_models)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await runner.setup()
        await web.SockSite(runner, listener).start()
        await self._stopping.wait()
        await runner.cleanup()

    async def _loaded_models(self, request):
        if self.ollama_models is None:
            raise web.HTTPNotFound
        return web.json_response({"models": self.ollama_models})

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers)
        prompt = body["messages"][-1]["content"]
        self._in_flight += 1
        self.most_at_once = max(self.most_at_once, self._in_flight)
        try:
            reply = await asyncio.to_thread(self.reply, prompt)
            await asyncio.sleep(reply.delay)
        finally:
            self._in_flight -= 1
        if reply.content is None:
            return web.Response(status=reply.code, body=reply.body, headers=reply.headers)
        return web.json_response(_completion(prompt, reply))


def _completion(prompt, reply):
    content = reply.content
    if reply.is_verdict and "<transcript>" not in prompt:
        content = json.dumps({"steps": STEPS} if '"steps"' in prompt else {"ok": True})
    message = {"role": "assistant", "content": content}
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reply.finish_reason}],
        "usage": {"prompt_tokens": len(prompt) // 4, "completion_tokens": len(content) // 4},
    } | reply.extra
