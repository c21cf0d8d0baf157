"""One score, with its reason and evidence."""

from collections.abc import Sequence
from enum import StrEnum

from pydantic import Field, JsonValue

from evals.conversation import Turn
from evals.value import Value


class Status(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNSCORED = "unscored"
    NOT_APPLICABLE = "not_applicable"


class Trouble(StrEnum):
    """Why a result is unscored. None of these says anything about the conversation's quality."""

    TIMEOUT = "timeout"
    UNREACHABLE = "unreachable"
    RATE_LIMITED = "rate_limited"
    ACCESS_DENIED = "access_denied"  # A wrong key, an unknown model or an exhausted quota.
    PROVIDER_ERROR = "provider_error"
    REFUSED = "refused"
    UNREADABLE = "unreadable"
    OUT_OF_RANGE = "out_of_range"
    TOO_LONG = "too_long"
    NO_REPLY = "no_reply"  # The bot says nothing in the conversation.
    MISSING_FIELD = "missing_field"  # The transcript lacks something that the rubric needs.
    BOT = "bot_trouble"  # A live bot timed out, or its answer was malformed.
    HELD = "held"  # The transcript waits for a redaction review.
    CRASHED = "crashed"  # Scoring itself broke, repeatedly.


class Evidence(Value):
    """A verified span of a turn or, without a span, the turn at which something is missing."""

    turn: int
    part: int = 0  # An index into Turn.parts.
    span: tuple[int, int] | None = None

    def quote(self, turns: Sequence[Turn]) -> str:
        return turns[self.turn].parts[self.part][slice(*self.span)] if self.span else ""


class Usage(Value):
    prompt_tokens: int = 0
    completion_tokens: int = 0
    retries: int = 0  # Of the transport. A verdict is never retried.
    seconds: float = 0
    # The request parameters that the judge really accepted.
    parameters: dict[str, JsonValue] = {}


class Result(Value):
    status: Status
    reason: str
    score: float | None = Field(default=None, ge=0, le=1)  # Only when passed or failed.
    trouble: Trouble | None = None  # Only when unscored.
    evidence: tuple[Evidence, ...] = ()
    usage: Usage = Usage()
