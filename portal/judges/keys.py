"""A judge's or a bot's key, at rest. It opens only for the address that it was given with."""

from typing import Protocol

from cryptography.exceptions import InvalidTag

from portal.environment import SetupError
from portal.sealing import seal, unseal


def seal_key(key: str, url: str) -> bytes | None:
    return seal(key.encode(), f"the key for {url}") if key else None


class Keyed(Protocol):
    @property
    def url(self) -> str: ...

    @property
    def sealed_key(self) -> bytes | memoryview | None: ...


def key_of(holder: Keyed) -> str:
    if not holder.sealed_key:
        return ""
    try:
        return unseal(holder.sealed_key, f"the key for {holder.url}").decode()
    except InvalidTag:
        problem = f"The key of {holder} was stored under another secret key. Enter it again."
        raise SetupError(problem) from None
