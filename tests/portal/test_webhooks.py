import hmac
import json
from base64 import b64decode, b64encode

import pytest

from portal.webhooks.jobs import deliver
from portal.webhooks.models import Message, Webhook
from tests.fake_judge import verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, rubric_named, run_of
from tests.support.services import settle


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
