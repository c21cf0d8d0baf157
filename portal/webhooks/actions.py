import json
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction

from portal.accounts.models import Project
from portal.runs.models import Run, State
from portal.sealing import seal, unseal
from portal.triage.models import Failure
from portal.webhooks import payloads
from portal.webhooks.models import Webhook
from portal.webhooks.signing import new_secret
from portal.work.actions import enqueue

PURPOSE = "a webhook"
KEPT_MESSAGES = 100


@transaction.atomic
def set_webhook(*, project: Project, url: str, site: str) -> str:
    """Return the new signing secret. The old one goes, with whatever was still to be sent."""
    remove_webhook(project=project)
    secret = new_secret()
    sealed = seal(json.dumps([url, secret]).encode(), PURPOSE)
    Webhook.objects.create(project=project, host=urlsplit(url).netloc, sealed=sealed, site=site)
    return secret


def remove_webhook(*, project: Project) -> None:
    Webhook.objects.filter(project=project).delete()


def address_and_secret(webhook: Webhook) -> list[str]:
    return list(json.loads(unseal(webhook.sealed, PURPOSE)))


def announce_run(*, run: Run, state: State) -> None:
    _announce(run.project, partial(payloads.run_ended, run, state))


def announce_regression(*, failure: Failure, count: int) -> None:
    _announce(failure.project, partial(payloads.regression, failure, count))


def send_greeting(*, project: Project) -> None:
    _announce(project, partial(payloads.greeting, project))


@transaction.atomic
def _announce(project: Project, write: Callable[[str], payloads.Payload]) -> None:
    if webhook := Webhook.objects.filter(project=project).select_for_update().first():
        message = webhook.messages.create(payload=write(settings.PUBLIC_URL or webhook.site))
        webhook.messages.filter(pk__in=webhook.messages.values("pk")[KEPT_MESSAGES:]).delete()
        enqueue("portal.webhooks.jobs.deliver", message.pk, aside=True)
