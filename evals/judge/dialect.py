"""The request parameters that a provider accepts, learned from what it rejects."""

import re
from dataclasses import dataclass, replace
from typing import Any, Self

from evals.judge.question import Question

_FORMAT = re.compile(r"response[_ ]?format|schema|json_object|json mode|structured output", re.I)
_LIMIT = re.compile(r"max_(completion_|new_|output_?)?tokens|in the completion|output tokens", re.I)


@dataclass(frozen=True)
class Dialect:
    """Each tuple holds the choices not yet rejected, best first. An empty one sends nothing."""

    reply_tokens: int
    formats: tuple[str, ...] = ("json_schema", "json_object")
    limits: tuple[str, ...] = ("max_tokens", "max_completion_tokens")
    temperatures: tuple[int, ...] = (0,)

    @property
    def parameters(self) -> dict[str, Any]:
        """What a result records."""
        return (
            ({"response_format": self.formats[0]} if self.formats else {})
            | dict.fromkeys(self.limits[:1], self.reply_tokens)
            | ({"temperature": self.temperatures[0]} if self.temperatures else {})
        )

    def request(self, model: str, question: Question) -> dict[str, Any]:
        # One message only: when several overflow its context, Ollama drops some without trace.
        messages = [{"role": "user", "content": question.prompt}]
        body = {"model": model, "messages": messages, **self.parameters}
        match self.formats:
            case ("json_schema", *_):
                schema: dict[str, Any] = {"name": question.name, "strict": question.is_strict}
                schema["schema"] = question.schema
                body["response_format"] = {"type": "json_schema", "json_schema": schema}
            case (name, *_):
                body["response_format"] = {"type": name}
        return body

    def without(self, complaint: str) -> Self | None:
        """The next dialect to try, if the complaint names a parameter that this one sends."""
        if self.temperatures and "temperature" in complaint.lower():
            return replace(self, temperatures=())
        if self.limits and _LIMIT.search(complaint):
            return replace(self, limits=self.limits[1:])
        if self.formats and _FORMAT.search(complaint):
            return replace(self, formats=self.formats[1:])
        return None
