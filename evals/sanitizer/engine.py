"""The sanitizer: the only way from a raw conversation to one that may be stored."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Self

from evals.conversation import RawConversation
from evals.sanitizer.fields import Fields, Form
from evals.sanitizer.model.store import DEFAULT_MODEL, prepared
from evals.sanitizer.model.tagger import Tagger
from evals.sanitizer.numbers import Numbers
from evals.sanitizer.outcome import ModelUnavailableError, Refusal, Sanitized
from evals.sanitizer.phrases import fold
from evals.sanitizer.placeholders import PLACEHOLDER, Kind, Numbering
from evals.sanitizer.policy import Policy
from evals.sanitizer.reading import read, splice
from evals.sanitizer.spans import LIKELY, Span, merge


class Sanitizer:
    def __init__(self, tagger: Tagger) -> None:
        self._tagger = tagger
        self._numbers = Numbers()

    @classmethod
    def load(
        cls, *, cache_dir: Path, model: str | None = None, languages: Collection[str] | None = None
    ) -> Self:
        try:
            return cls(Tagger(prepared(model or DEFAULT_MODEL, cache_dir)))
        except Exception as error:
            raise ModelUnavailableError(f"The name model cannot be loaded: {error}") from error

    def sanitize(
        self, raws: Sequence[RawConversation], policy: Policy
    ) -> list[Sanitized | Refusal]:
        return [self._sanitize(raw, policy) for raw in raws]

    def _sanitize(self, raw: RawConversation, policy: Policy) -> Sanitized:
        fields = Fields(raw)
        numbering = Numbering(field.text for field in fields.all)
        for field in fields.all:
            reading = read(field.text)
            text = PLACEHOLDER.sub(lambda found: " " * len(found[0]), reading.text)
            spans = list(self._numbers.find(text))
            for found in re.finditer(r"[\w.+-]{1,64}@[\w.-]*\w", text):
                spans.append(Span(*found.span(), Kind.EMAIL, LIKELY))
            if field.form in (Form.MESSAGE, Form.VALUE) and text != text.lower():
                chances = self._tagger.tag(text)[:, 0]
                for found in re.finditer(r"\w+", text):
                    if chances[found.start()] > LIKELY:
                        spans.append(Span(*found.span(), Kind.PERSON, LIKELY))
            edits = [
                (*reading.locate(start, end), numbering.placeholder(kind, fold(text[start:end])))
                for start, end, kind, _ in merge(s for s in spans if s.kind in policy.kinds)
            ]
            field.text = splice(field.text, edits)
        return Sanitized(conversation=fields.assemble(), doubt=0, uncovered_language=False)
