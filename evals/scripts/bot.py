"""Talking to a live bot over HTTP. No error quotes what it answered, which is not yet sanitized."""

import json
import re
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import aiohttp
from pydantic import Field, JsonValue, SecretStr
from yarl import URL

from evals.judge import JudgeError
from evals.judge.endpoint import proxy_for, read_body
from evals.value import Value

_SLOT = re.compile(r"\{\{\s*(message|messages|session)\s*\}\}")


class BotError(Exception):
    """The bot gave no reply, which says nothing about the quality of its replies."""


class BotSettings(Value):
    url: str
    request: JsonValue  # With {{message}} or {{messages}}, and perhaps {{session}}, in its texts.
    reply_path: str  # Such as choices.0.message.content.
    session_path: str = ""  # If the bot names the session itself.
    key_header: str = "Authorization"
    key: SecretStr = Field(default=SecretStr(""), exclude=True)
    timeout: float = 60


def openai_settings(url: str, model: str, **others: Any) -> BotSettings:
    request: JsonValue = {"model": model, "messages": "{{messages}}"}
    path = "choices.0.message.content"
    return BotSettings(url=f"{url}/chat/completions", request=request, reply_path=path, **others)


def slots_in(request: JsonValue) -> set[str]:
    return set(_SLOT.findall(json.dumps(request)))


def _filled(template: Any, slots: dict[str, Any]) -> Any:
    """Filled after parsing, so that no text can change the request's shape."""
    match template:
        case dict():
            return {key: _filled(value, slots) for key, value in template.items()}
        case list():
            return [_filled(value, slots) for value in template]
        case str() if whole := _SLOT.fullmatch(template):
            return slots[whole[1]]
        case str():
            return _SLOT.sub(lambda slot: str(slots[slot[1]] or ""), template)
    return template


def _found_at(path: str, value: Any) -> Any:
    try:
        for step in re.findall(r"[^.\[\]]+", path.removeprefix("$")):
            value = value[int(step) if isinstance(value, list) else step]
    except (LookupError, TypeError, ValueError):
        return None
    return value


class Chat:
    """One session with the bot."""

    def __init__(self, settings: BotSettings, http: aiohttp.ClientSession) -> None:
        self._settings, self._http = settings, http
        self._session = None if settings.session_path else str(uuid.uuid4())
        self._messages: list[dict[str, str]] = []

    async def say(self, text: str) -> str:
        """It is never retried, as a bot may have acted on it."""
        settings = self._settings
        self._messages.append({"role": "user", "content": text})
        slots = {"message": text, "messages": self._messages, "session": self._session}
        answer = await self._post(_filled(settings.request, slots))
        if not isinstance(reply := _found_at(settings.reply_path, answer), str):
            raise BotError(f"The bot's answer has no text at {settings.reply_path}.")
        if settings.session_path:
            self._session = _found_at(settings.session_path, answer) or self._session
        reply = reply.encode(errors="replace").decode().replace("\0", "")
        self._messages.append({"role": "assistant", "content": reply})
        return reply

    async def _post(self, body: Any) -> Any:
        try:
            url = URL(self._settings.url)
            async with self._http.post(
                url, json=body, allow_redirects=False, proxy=proxy_for(url)
            ) as response:
                if not 200 <= response.status < 300:
                    raise BotError(f"The bot answered with HTTP {response.status}.")
                return json.loads(await read_body(response))
        except TimeoutError:
            raise BotError(
                f"The bot did not answer within {self._settings.timeout:g} seconds."
            ) from None
        except JudgeError:
            raise BotError("The bot's answer is over 1 MB.") from None
        except (json.JSONDecodeError, RecursionError):
            raise BotError("The bot's answer is not JSON.") from None
        except (aiohttp.ClientError, ValueError) as error:
            raise BotError(f"The bot could not be reached ({type(error).__name__}).") from None


@asynccontextmanager
async def chatting(settings: BotSettings) -> AsyncIterator[Chat]:
    key, header = settings.key.get_secret_value(), settings.key_header
    is_bearer = header.lower() == "authorization" and " " not in key
    async with aiohttp.ClientSession(
        headers={header: f"Bearer {key}" if is_bearer else key} if key else {},
        cookie_jar=aiohttp.CookieJar(unsafe=True),  # Some bots keep the session in a cookie.
        timeout=aiohttp.ClientTimeout(total=settings.timeout),
    ) as http:
        yield Chat(settings, http)
