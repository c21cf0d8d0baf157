import json
import time
from datetime import timedelta

import httpx
from cryptography.exceptions import InvalidTag

from portal.webhooks.actions import address_and_secret
from portal.webhooks.models import Message
from portal.webhooks.signing import signed_headers

TIMEOUT = 10
WAITS = [timedelta(seconds=seconds) for seconds in (5, 60, 600, 3600)]


def deliver(message_id: int) -> timedelta | None:
    waiting = Message.objects.filter(pk=message_id, is_delivered=False)
    if not (message := waiting.select_related("webhook").first()):
        return None
    try:
        status = _post(message)
        answer, may_pass = f"HTTP {status}", status in (408, 429) or status >= 500
    except httpx.HTTPError as error:
        status, answer, may_pass = 0, f"No answer ({type(error).__name__})", True
    except InvalidTag:
        status, answer, may_pass = 0, "The secret key has changed. Enter the address again.", False
    waiting.update(tries=message.tries + 1, answer=answer, is_delivered=200 <= status < 300)
    return WAITS[message.tries] if may_pass and message.tries < len(WAITS) else None


def _post(message: Message) -> int:
    """No redirect is followed, and no answer is read beyond its status."""
    url, secret = address_and_secret(message.webhook)
    body = json.dumps(message.payload | {"timestamp": message.created_at.isoformat()}).encode()
    headers = signed_headers(secret, message.uid.hex, int(time.time()), body)
    headers["Content-Type"] = "application/json"
    with httpx.stream(
        "POST", url, content=body, headers=headers, timeout=TIMEOUT, follow_redirects=False
    ) as response:
        return response.status_code
