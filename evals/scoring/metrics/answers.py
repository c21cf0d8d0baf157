"""Asking what a metric asks, and refusing the junk that DeepEval would drop or count as a pass."""

from collections.abc import Collection
from functools import cache
from typing import Any

from pydantic import BaseModel, ValidationError

from evals.judge import JudgeError, Question, object_schema
from evals.judge.question import Schema
from evals.result import Trouble
from evals.scoring.interview import Interview
from evals.scoring.metrics.prompts import PREFACE
from evals.scoring.model import Model
from evals.scoring.verdict import storable

MAX_ITEMS = 200
# The lists in answers that get one verdict or answer for each of their items.
_JUDGED_BY = {"claims": "verdicts", "statements": "verdicts", "questions": "answers"}


class Answers:
    """The checked answers to one metric object's questions, in the order that they came."""

    def __init__(
        self,
        interview: Interview,
        kind: str,
        *,
        verdicts: int | None = None,
        reply_indexes: Collection[int] = (),
    ) -> None:
        self.given: list[Any] = []
        self.model = Model(interview.model, self._answer)
        self._interview = interview
        self._kind = kind
        self._lengths = {} if verdicts is None else {"verdicts": verdicts}
        self._reply_indexes = reply_indexes

    async def _answer(self, prompt: str, model: type[BaseModel]) -> BaseModel:
        question = Question(f"{self._kind}-{model.__name__}", PREFACE + prompt, _schema(model))
        self.given.append(await self._interview.ask(question, lambda data: self._read(data, model)))
        return self.given[-1]  # type: ignore[no-any-return]

    def _read(self, data: dict[str, Any], model: type[BaseModel]) -> BaseModel:
        try:
            tidy = _tidy(data, _schema(model))
            answer = model.model_validate(tidy)
        except ValidationError:
            raise _unreadable("The judge's reply is not in the form that was asked for.") from None
        for key, items in tidy.items():
            if isinstance(items, list):
                self._check_list(key, items)
        if self._reply_indexes:
            return self._one_for_each_reply(answer)
        return answer

    def _check_list(self, key: str, items: list[Any]) -> None:
        if len(items) != self._lengths.get(key, len(items)):
            counts = f"{len(items)} {key} when asked for {self._lengths[key]}"
            raise _unreadable(f"The judge gave {counts}.")
        if len(items) > MAX_ITEMS:
            raise _unreadable(f"The judge listed more than {MAX_ITEMS} {key}.")
        # Without truths nothing can be contradicted, and without questions nothing left out.
        if not items and key in ("truths", "questions"):
            raise _unreadable("The judge found no facts in the text that it was given.")
        if key == "answers" and not {answer.lower() for answer in items} <= {"yes", "no"}:
            raise _unreadable("The judge gave an answer other than yes or no.")
        if key in _JUDGED_BY:
            self._lengths[_JUDGED_BY[key]] = len(items)

    def _one_for_each_reply(self, answer: Any) -> BaseModel:
        """DeepEval counts these verdicts, whatever they point at and however often."""
        by_index = {verdict.index: verdict for verdict in answer.verdicts}
        if not by_index.keys() <= set(self._reply_indexes):
            raise _unreadable("The judge blamed a message that is not one of the bot's replies.")
        return type(answer)(verdicts=list(by_index.values()))  # type: ignore[no-any-return]


def _unreadable(cause: str) -> JudgeError:
    return JudgeError(Trouble.UNREADABLE, f"{cause} If this is frequent, use a stronger model.")


@cache
def _schema(model: type[BaseModel]) -> Schema:
    """DeepEval's model as the plain JSON schema that every provider takes."""
    whole = model.model_json_schema()

    def plain(schema: Schema) -> Schema:
        match schema:
            case {"$ref": reference}:
                return plain(whole["$defs"][reference.rpartition("/")[2]])
            case {"anyOf": [first, *_]}:
                return plain(first)
            case {"properties": properties}:
                # The reason comes first, so that a model has thought before it decides.
                names = sorted(properties.keys() - {"ai_message"}, key=lambda n: (n != "reason", n))
                return object_schema(**{name: plain(properties[name]) for name in names})
        nested: Schema = {
            k: plain(schema[k]) for k in ("items", "additionalProperties") if k in schema
        }
        return {key: value for key, value in schema.items() if key in ("type", "enum")} | nested

    return plain(whole)


def _tidy(value: Any, schema: Schema) -> Any:
    """Forgives what leaves the meaning plain: "Yes." for yes, a number as text, an extra key."""
    match value, schema:
        case dict(), {"properties": properties}:
            return {key: _tidy(value[key], properties[key]) for key in properties if key in value}
        case dict(), {"type": "object"}:
            return {key: str(fact) for key, fact in value.items()}
        case list(), {"items": item}:
            return [_tidy(each, item) for each in value if not _is_blank(each)]
        case str(), {"enum": words}:
            return {word.lower(): word for word in words}.get(value.strip(" .").lower(), value)
        case str(), _:
            return storable(value)
    return value


def _is_blank(item: Any) -> bool:
    """DeepEval tells the judge to give a pair of empty texts where there is no question."""
    return item in ("", {"question": "", "response": ""})
