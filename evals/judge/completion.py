"""Reading the JSON answer out of a chat completion."""

import json
import re
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from evals.judge.errors import REFUSED, JudgeError
from evals.judge.question import Question
from evals.result import Trouble

_THOUGHT_START = re.compile(r"\s*(<think(ing)?>|<thought>|\[THINK\])")
_THOUGHT_END = re.compile(r"</think(?:ing)?>|</thought>|\[/THINK\]")
_OBJECT_START = re.compile(r'\{\s*"')
_EMPTY_OBJECT = re.compile(r"\s*(```(json)?\s*)?\{\s*\}(\s*```)?\s*")
_APOLOGY = re.compile(r"\s*(I['’]m sorry|I am sorry|sorry|I (can['’]?t|cannot|won['’]t))", re.I)
_DECODER = json.JSONDecoder(strict=False)  # Models put real line breaks inside strings.


class _Part(BaseModel):
    type: str = "text"
    text: str = ""


class _Message(BaseModel):
    content: str | list[_Part] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(part.text for part in self.content if part.type == "text")
        return self.content or ""


class _Choice(BaseModel):
    message: _Message = _Message()
    finish_reason: str | None = None


class _Tokens(BaseModel):
    prompt_tokens: NonNegativeInt | None = Field(default=0, lt=2**31)
    completion_tokens: NonNegativeInt | None = Field(default=0, lt=2**31)


class Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    model: str | None = None
    usage: _Tokens | None = None
    system_fingerprint: str | None = None

    @classmethod
    def read(cls, body: str) -> "Completion":
        try:
            return cls.model_validate_json(body)
        except ValidationError:
            message = (
                "The reply is not a chat completion. "
                "Check that the judge's address is an OpenAI-compatible API, ending in /v1."
            )
            raise JudgeError(Trouble.UNREADABLE, message) from None

    @property
    def prompt_tokens(self) -> int:
        return (self.usage and self.usage.prompt_tokens) or 0

    @property
    def completion_tokens(self) -> int:
        return (self.usage and self.usage.completion_tokens) or 0

    @property
    def answered_by(self) -> dict[str, str]:
        """The model that really answered, since a provider may move a name to a newer one."""
        name = "".join(filter(str.isprintable, (self.model or "")[:200]))
        return {"model": name} if name else {}

    def answer(self, question: Question) -> dict[str, Any]:
        choice = self.choices[0]
        if choice.message.refusal or choice.finish_reason in ("content_filter", "refusal"):
            raise JudgeError(Trouble.REFUSED, REFUSED)
        if choice.finish_reason in ("length", "model_length", "max_tokens", "error"):
            message = "The judge's reply was cut off. If this is frequent, use another model."
            raise JudgeError(Trouble.UNREADABLE, message)
        text = choice.message.text
        if not question.is_strict and _EMPTY_OBJECT.fullmatch(text):
            return {}
        keys = question.schema["properties"]
        answers = [found for found in _objects(text) if found.keys() & keys]
        # Of two different answers, one may be quoted from the transcript: neither is trusted.
        if answers and all(answer == answers[0] for answer in answers):
            return answers[0]
        if not answers and _APOLOGY.match(text):
            raise JudgeError(Trouble.REFUSED, REFUSED)
        message = (
            "The judge did not reply with the JSON that it was asked for. "
            "If this is frequent, use a model that supports structured output."
        )
        raise JudgeError(Trouble.UNREADABLE, message)


def _objects(text: str) -> list[dict[str, Any]]:
    """The outermost JSON objects in a reply, whatever fences, prose or thinking surround them."""
    if not text.lstrip().startswith(("{", "```")):
        # Some chat templates open the thought themselves, so only its end is certain to show.
        *thought, text = _THOUGHT_END.split(text, maxsplit=1)
        if not thought and _THOUGHT_START.match(text):
            return []
    objects, end = [], 0
    for start in islice(_OBJECT_START.finditer(text), 100):
        if start.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = _DECODER.raw_decode(text, start.start())
                objects.append(found)
    return objects
