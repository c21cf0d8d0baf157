import hmac
import json
import threading
from base64 import b64decode, b64encode
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from portal.webhooks.jobs import deliver
from portal.webhooks.models import Message, Webhook
from tests.fake_judge import verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, rubric_named, run_of
from tests.support.services import settle


@pytest.fixture
def receiver():
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((self.headers, body))
            self.send_response_only(server.status)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.status = [], 200
        server.url = f"http://127.0.0.1:{server.server_port}/secret-path"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_finished_run_is_told_signed_with_its_regressions_and_no_transcript_text(
    cast, project, fake, judge, receiver
):
    ingest(project, chat("ticket-77", *BAD))
    rubrics = (
        delivery_rubric(project),
        rubric_named(project, "<!channel>", kind="must_say", phrases=["Done"]),
    )
    run_of(*rubrics, judge=judge)
    secret = cast.operator.submit("webhook", url=receiver.url).context["secret"]
    fake.reply = lambda prompt: verdict(2, "It says Friday.", [(2, "Friday")])

    run = run_of(*rubrics, judge=judge, afresh=True)
    settle()

    [(headers, body)] = receiver.received
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    digest = hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")
    assert headers["webhook-signature"] == f"v1,{b64encode(digest).decode()}"
    assert json.loads(body)["data"]["regressions"] == 1
    assert run.get_absolute_url() in json.loads(body)["text"]
    assert not any(text in body for text in (b"Friday", b"ticket-77", b"<!channel>"))
    assert b"secret-path" not in cast.operator.open("webhook").content


def test_only_an_instance_administrator_sets_the_address(cast, receiver):
    assert cast.admin.submit("webhook", url=receiver.url).status_code == 403
    assert not Webhook.objects.exists()


@pytest.mark.parametrize(("status", "is_retried"), [(503, True), (404, False), (307, False)])
def test_only_passing_trouble_is_tried_again(cast, receiver, status, is_retried):
    cast.operator.submit("webhook", url=receiver.url)
    cast.admin.submit("webhook", test="")
    receiver.status = status

    assert bool(deliver(Message.objects.get().pk)) == is_retried
    assert list(Message.objects.values_list("answer", "is_delivered")) == [
        (f"HTTP {status}", False)
    ]
