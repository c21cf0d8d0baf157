"""A judge's troubles, each with a message that says what to do."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from evals.result import Trouble, Usage

TOO_LONG = (
    "The conversation is too long for this judge to read whole. "
    "Use a judge with a larger context, or let the rubric see less."
)
REFUSED = "The judge refused to answer. Review this conversation yourself, or use another judge."

_OVERFLOW = re.compile(
    r"context[ _](length|window|size)|maximum (model|prompt) length|too many (input )?tokens"
    r"|(prompt|input) is too long|exceeds the maximum number of tokens"
    r"|`inputs` (tokens|must have)",
    re.IGNORECASE,
)
_OVERSIZED = re.compile(r"request too large", re.IGNORECASE)
_FILTERED = re.compile(r"content[ _](filter|policy|management)|invalid_prompt", re.IGNORECASE)
_NO_CREDIT = re.compile(r"insufficient_quota|credit balance|billing_hard_limit|API usage limits")
_DAILY_QUOTA = re.compile(r'"quotaId": ?"\w*PerDay')
_RETRY_DELAY = re.compile(r'"retryDelay": ?"([\d.]+)s"')  # Gemini sends no Retry-After.
_BAD_KEY = re.compile(r"api[ _]key", re.IGNORECASE)
_BAD_MODEL = re.compile(r"model_not_found|(invalid|unknown|not a valid) model", re.IGNORECASE)


class JudgeError(Exception):
    """The judge gave no usable answer. The message is for people and never holds the key."""

    def __init__(self, trouble: Trouble, message: str, usage: Usage | None = None) -> None:
        super().__init__(message)
        self.trouble = trouble
        self.usage = usage or Usage()


class TransientError(JudgeError):
    """Trouble that came before any verdict and may pass, so that asking again is fair."""

    def __init__(self, trouble: Trouble, message: str, retry_after: float | None = None) -> None:
        super().__init__(trouble, message)
        self.retry_after = retry_after


def http_error(status: int, headers: Mapping[str, str], body: str) -> JudgeError:
    """What a status other than success means. The key must already be cut out of `body`."""
    if 300 <= status < 400:
        message = "The judge's address redirects elsewhere. Enter the final address instead."
        return JudgeError(Trouble.UNREACHABLE, message)
    if status == 402 or _NO_CREDIT.search(body):
        message = "The judge's account has run out of credit. Add some with the provider."
        return JudgeError(Trouble.ACCESS_DENIED, message)
    if _DAILY_QUOTA.search(body):
        message = "The judge's quota for today is used up. Raise it, or go on tomorrow."
        return JudgeError(Trouble.ACCESS_DENIED, message)
    if status in (401, 403) or (status == 400 and _BAD_KEY.search(body)):
        message = f"The judge refused the API key (HTTP {status}). Check the key and its rights."
        return JudgeError(Trouble.ACCESS_DENIED, message)
    if status in (404, 405) or _BAD_MODEL.search(body):
        message = (
            f"The judge knows no such model or path (HTTP {status}). "
            "Check the model's name, and that the address ends in /v1 or the like."
        )
        return JudgeError(Trouble.ACCESS_DENIED, message + _explanation(body))
    # A 429 for too many tokens passes with time, unless this one request is over the limit.
    if status == 413 or (_OVERSIZED if status == 429 else _OVERFLOW).search(body):
        return JudgeError(Trouble.TOO_LONG, TOO_LONG)
    if status == 429:
        message = "The judge is limiting requests. Lower its concurrency, or try again later."
        return TransientError(Trouble.RATE_LIMITED, message, _retry_after(headers, body))
    if status >= 500 or status == 408:
        message = f"The judge failed with HTTP {status}. Try again later.{_explanation(body)}"
        return TransientError(Trouble.PROVIDER_ERROR, message, _retry_after(headers, body))
    if _FILTERED.search(body):
        return JudgeError(Trouble.REFUSED, REFUSED)
    message = f"The judge rejected the request with HTTP {status}. Check its address and model."
    return JudgeError(Trouble.PROVIDER_ERROR, message + _explanation(body))


def _explanation(body: str) -> str:
    """The provider's own words, if it gave them the usual way."""
    with suppress(ValueError, RecursionError):
        error = json.loads(body)
        match error[0] if isinstance(error, list) and error else error:  # Gemini sends a list.
            case {"error": {"message": str(said)}} | {"error": str(said)} | {"message": str(said)}:
                words = "".join(filter(str.isprintable, " ".join(said.split())))
                return f" It said: “{words[:200]}”"
    return ""


def _retry_after(headers: Mapping[str, str], body: str) -> float | None:
    with suppress(ValueError):
        return max(0, float(headers.get("Retry-After-Ms", "")) / 1000)
    in_body = _RETRY_DELAY.search(body)
    value = headers.get("Retry-After", in_body[1] if in_body else "")
    with suppress(ValueError):
        return max(0, float(value))
    with suppress(ValueError, OverflowError):
        return max(0, parsedate_to_datetime(value).timestamp() - time.time())
    return None
