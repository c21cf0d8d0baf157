"""Recognising a conversation again without keeping its raw text."""

import hmac
import json
from dataclasses import dataclass
from typing import Self

from evals.conversation import RawConversation

BYTES_PER_TURN = 8


@dataclass(frozen=True)
class Identity:
    """Both parts are stored, so how they are computed can never change."""

    source_key: str  # A keyed hash of the source's id or, without one, of everything.
    trail: bytes  # A keyed hash of the conversation up to each turn.

    @classmethod
    def of(cls, raw: RawConversation, key: bytes) -> Self:
        running = hmac.new(key, digestmod="sha256")
        trail = b""
        for turn in raw.turns:
            running.update(_bytes(turn.role, turn.parts, [call.name for call in turn.tool_calls]))
            trail += running.digest()[:BYTES_PER_TURN]
        source = raw.id or [running.hexdigest(), raw.metadata, raw.date and raw.date.timestamp()]
        return cls(source_key(source, key), trail)

    def is_within(self, trail: bytes) -> bool:
        """Whether the conversation with that trail is this one, or this one and more."""
        return trail.startswith(self.trail)

    def continues(self, trail: bytes) -> bool:
        return self.trail.startswith(trail)


def source_key(source: object, key: bytes) -> str:
    return hmac.digest(key, _bytes(source), "sha256")[:16].hex()


def _bytes(*values: object) -> bytes:
    return json.dumps(values, sort_keys=True).encode()
