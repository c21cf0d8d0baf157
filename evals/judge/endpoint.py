"""Single HTTP exchanges with the address that the operator configured, and with no other."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.request import getproxies, proxy_bypass

import aiohttp
from yarl import URL

from evals.judge.errors import JudgeError, TransientError
from evals.judge.settings import JudgeSettings
from evals.result import Trouble

MAX_REPLY_BYTES = 1_000_000


@dataclass(frozen=True)
class Response:
    status: int
    headers: Mapping[str, str]
    body: str


class Endpoint:
    def __init__(self, settings: JudgeSettings) -> None:
        self._settings = settings
        self._key = settings.api_key.get_secret_value().strip()
        self._session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers=_credentials(self._key, settings.url),
            timeout=aiohttp.ClientTimeout(total=settings.timeout),
        )

    async def close(self) -> None:
        await self._session.close()

    async def complete(self, request: dict[str, Any]) -> Response:
        return await self._send("POST", "chat/completions", request)

    async def ollama_context(self) -> int | None:
        """The context with which an Ollama server has loaded the model, if it will say."""
        names = {self._settings.model.lower(), f"{self._settings.model.lower()}:latest"}
        with suppress(JudgeError, ValueError, LookupError, TypeError):
            for model in json.loads((await self._send("GET", "../api/ps")).body)["models"]:
                if str(model["name"]).lower() in names:
                    return int(model["context_length"])
        return None

    async def _send(self, method: str, path: str, body: object = None) -> Response:
        try:
            url = self._url(path)
            async with self._session.request(
                method, url, json=body, allow_redirects=False, proxy=proxy_for(url)
            ) as response:
                text = await read_body(response)
        except TimeoutError:
            message = (
                f"The judge did not answer within {self._settings.timeout:g} seconds. "
                "Raise its timeout or lower its concurrency."
            )
            raise JudgeError(Trouble.TIMEOUT, message) from None
        except aiohttp.ClientSSLError:
            message = (
                "No secure connection to the judge could be made. Check that it serves https, "
                "and for a private certificate authority set SSL_CERT_FILE."
            )
            raise JudgeError(Trouble.UNREACHABLE, message) from None
        except (ValueError, aiohttp.NonHttpUrlClientError):
            message = (
                "The judge's address or key is malformed. The address starts with http:// or "
                "https:// and holds no password, and the key is a single line."
            )
            raise JudgeError(Trouble.UNREACHABLE, message) from None
        except (aiohttp.ClientError, OSError):
            message = "The judge could not be reached. Check its address, and that it is running."
            raise TransientError(Trouble.UNREACHABLE, message) from None
        # Some providers echo the key. A short one is a stand-in such as "ollama", and no secret.
        if len(self._key) >= 8 or (self._key and response.status != 200):
            text = text.replace(self._key, "[key]")
        return Response(response.status, response.headers, text)

    def _url(self, path: str) -> URL:
        base = URL(self._settings.url.strip())
        root = base.path.rstrip("/").removesuffix("/chat/completions")
        return base.with_path(f"{root}/{path}").with_query(base.query)


def _credentials(key: str, url: str) -> dict[str, str]:
    if not key:
        return {}
    # Azure's dated API wants its own header. Its /openai/v1 takes the usual one.
    return {"Authorization": f"Bearer {key}"} | ({"api-key": key} if "api-version=" in url else {})


def proxy_for(url: URL) -> str | None:
    """HTTPS_PROXY applies as usual. Plain HTTP, which a proxy could read, always goes direct."""
    if url.scheme == "https" and not proxy_bypass(url.host or ""):
        return getproxies().get("https")
    return None


async def read_body(response: aiohttp.ClientResponse) -> str:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if len(body) > MAX_REPLY_BYTES:
            message = "The judge's reply is over 1 MB, far too long for a verdict. Check its model."
            raise JudgeError(Trouble.UNREADABLE, message)
    return body.decode(errors="replace")
