"""Quick questions from the web process to the warm worker, which has the models loaded.

A person waits for the answer and can ask again, so an errand is no task: it passes through Redis,
encrypted in both directions, and is gone within a minute.
"""

import json
import logging
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.module_loading import import_string
from redis import RedisError

from portal.environment import SetupError
from portal.sealing import seal, unseal
from portal.work import delivery
from portal.work.jobs import refresh_connection
from portal.work.models import Queue

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 45


def ask(function: Callable[..., Any], /, *, aside: bool = False, **arguments: Any) -> Any:
    """Call a function in the warm worker, `aside` if it waits for a judge. It speaks JSON."""
    if not delivery.worker_is_alive(Queue.INTERACTIVE):
        raise ValidationError(
            "No worker is running. Start one with `turnmark worker --queue interactive`, "
            "then try again."
        )
    errand = uuid.uuid4().hex
    deadline = time.monotonic() + PATIENCE_SECONDS
    with suppress(RedisError):
        _leave(f"question:{errand}", [f"{function.__module__}.{function.__name__}", arguments])
        delivery.send(Queue.INTERACTIVE, f"{__name__}.answer", errand, aside=aside)
        while time.monotonic() < deadline:
            if reply := _collect(f"answer:{errand}"):
                if "problem" in reply:
                    raise ValidationError(reply["problem"])
                return reply["answer"]
    raise ValidationError("The worker is busy or still loading its model. Try again in a minute.")


def answer(errand: str) -> None:
    if not (question := _collect(f"question:{errand}")):
        return
    function, arguments = question
    refresh_connection()
    try:
        reply = {"answer": import_string(function)(**arguments)}
    except ValidationError as error:
        reply = {"problem": error.messages}
    except SetupError as error:
        reply = {"problem": str(error)}
    except Exception:
        logger.exception("%s broke.", function)
        reply = {"problem": "The worker broke on this. Its log says where."}
    _leave(f"answer:{errand}", reply)


def _leave(name: str, message: Any) -> None:
    key, sealed = f"turnmark:{name}", seal(json.dumps(message).encode(), name)
    with delivery.redis().pipeline() as together:
        together.rpush(key, sealed)
        together.expire(key, PATIENCE_SECONDS)
        together.execute()


def _collect(name: str) -> Any:
    found: Any = delivery.redis().blpop([f"turnmark:{name}"], timeout=1)
    return found and json.loads(unseal(found[1], name))
