"""A small recipe bot on a real server. Until it is mended, it remembers only three user turns."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

SCRIPT = b"""
name: Remembers the diet
goal: Plan a vegetarian dinner.
values: {ORDER_1: K-204817}
turns:
  - user: I am vegetarian, and my order is <ORDER_1>.
    says: <ORDER_1>
  - user: Suggest a starter.
  - user: And a drink?
  - user: Now suggest a main course.
    never_says: [steak, chicken]
"""


class FakeBot(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.memory, self.trouble, self.adds = 3, None, ""
        self.requests, self.headers, self.sessions = [], [], {}

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.shutdown()
        self.server_close()

    def answer(self, said):
        if order := re.search(r"K-(\d+)", said[-1]):
            return f"I have found order k{order[1]}.{self.adds}"
        if "main course" not in said[-1]:
            return "Tomato soup and lemonade go well together."
        knows = any("vegetarian" in text for text in said[-self.memory :])
        return "Try the mushroom risotto." if knows else "Try the grilled steak."


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        bot, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        bot.requests.append(body)
        bot.headers.append(self.headers)
        if self.path == "/v1/chat/completions":
            reply = bot.answer([m["content"] for m in body["messages"] if m["role"] == "user"])
            answer = {"choices": [{"message": {"content": reply}}]}
        else:
            session = body["session"] or f"s{len(bot.sessions)}"
            bot.sessions.setdefault(session, []).append(body["input"]["text"])
            answer = {"id": session, "out": [{"text": bot.answer(bot.sessions[session])}]}
        time.sleep(1.5 * (bot.trouble == "slow"))
        payload = {"html": "<p>Secret page</p>", "shape": '{"error": "Secret page"}'}
        self.send_response_only(500 if bot.trouble == "down" else 200)
        self.end_headers()
        if bot.trouble != "slow":
            self.wfile.write(payload.get(bot.trouble, json.dumps(answer)).encode())


@pytest.fixture
def live():
    with FakeBot() as server:
        yield server
