"""A judge's key, at rest. It opens only for the address that it was given with."""

from cryptography.exceptions import InvalidTag

from portal.environment import SetupError
from portal.judges.models import Judge
from portal.sealing import seal, unseal


def seal_key(key: str, url: str) -> bytes | None:
    return seal(key.encode(), f"the key for {url}") if key else None


def key_of(judge: Judge) -> str:
    if not judge.sealed_key:
        return ""
    try:
        return unseal(judge.sealed_key, f"the key for {judge.url}").decode()
    except InvalidTag:
        problem = f"The key of {judge} was stored under another secret key. Enter it again."
        raise SetupError(problem) from None
