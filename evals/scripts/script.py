import re
from collections.abc import Iterator
from functools import cached_property
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from evals.rubric.common import Lines, Phrase, Phrases, Sentence
from evals.sanitizer.placeholders import PLACEHOLDER
from evals.value import Value

MAX_STEPS = 50
_BETWEEN = r"[\s.()/-]{0,3}"  # What a bot may put inside a value when it repeats it.


class Expectation(Value):
    says: Phrases = ()  # Every one of them.
    never_says: Phrases = ()
    judged: Annotated[tuple[Sentence, ...], Field(max_length=10), Lines] = ()


class Step(Expectation):
    user: Sentence


def _as_placeholder(name: str) -> str:
    if not PLACEHOLDER.fullmatch(placeholder := f"<{name.strip(' <>').upper()}>"):
        raise ValueError("Name each after its placeholder, such as ORDER_1 or PERSON_1")
    return placeholder


class TestValues(Value):
    """Invented values that the bot knows. It gets them, and nothing else does."""

    __test__ = False

    values: dict[Annotated[str, BeforeValidator(_as_placeholder)], Phrase] = Field(
        default={}, max_length=50
    )

    def fill(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda found: self.values.get(found[0], found[0]), text)

    def mask(self, text: str) -> str:
        """Put the placeholders back, however the values are spelled."""
        if not self._spellings:
            return text
        known = list(self._spellings.values())
        groups = "|".join(f"({pattern})" for pattern in self._spellings)
        whole_words = re.compile(rf"(?<![\w<])(?<!\w[@.-])(?:{groups})(?![@.-]?\w)", re.IGNORECASE)
        return whole_words.sub(lambda found: known[(found.lastindex or 1) - 1], text)

    @cached_property
    def _spellings(self) -> dict[str, str]:
        """Longest first. A person is also known by each of their names."""
        whole = [(value, name) for name, value in self.values.items()]
        parts = [
            (w, name) for v, name in whole if "PERSON" in name for w in v.split() if len(w) > 2
        ]
        spellings: dict[str, str] = {}
        for value, name in sorted([*whole, *parts], key=lambda each: -len(each[0])):
            is_code = any(map(str.isdigit, value))
            pieces = re.findall(r"[^\s.()/#-]" if is_code else r"\S+", value) or [value]
            spellings.setdefault(
                (_BETWEEN if is_code else r"\s+").join(map(re.escape, pieces)), name
            )
        return spellings


class Script(TestValues):
    name: Annotated[Phrase, Field(max_length=100)]
    goal: Sentence
    turns: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)

    @model_validator(mode="after")
    def _has_every_value(self) -> Self:
        if missing := [name for name in self.placeholders() if name not in self.values]:
            raise ValueError(f"Give a test value for {', '.join(missing)}")
        return self

    def placeholders(self) -> list[str]:
        return list(
            dict.fromkeys(m[0] for step in self.turns for m in PLACEHOLDER.finditer(step.user))
        )

    def expectations(self) -> Iterator[dict[str, list[str]]]:
        for step in self.turns:
            given = step.model_dump(include=set(Expectation.model_fields), exclude_defaults=True)
            yield {name: list(map(self.mask, texts)) for name, texts in given.items()}
