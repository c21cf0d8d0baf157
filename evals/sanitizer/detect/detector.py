"""Weighs all the evidence in one conversation, from the surest and cheapest to the model's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from evals.sanitizer.detect.answers import Questions
from evals.sanitizer.detect.brands import ASKS_BRAND, is_brand
from evals.sanitizer.detect.echoes import Echoes
from evals.sanitizer.detect.keys import kind_under, slot_of
from evals.sanitizer.detect.numbers import Numbers
from evals.sanitizer.detect.people import People, Word
from evals.sanitizer.detect.scan import Scan, scan
from evals.sanitizer.detect.shapes import UUID
from evals.sanitizer.fields import Field, Form
from evals.sanitizer.phrases import fold
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import CERTAIN, LABELLED, LIKELY, SHAPED, Span, outside

import regex

_REMEMBERED = 20_000
_CONTACT = (Kind.EMAIL, Kind.PHONE, Kind.SECRET)
_PROSE = (Form.MESSAGE, Form.VALUE)


@dataclass(slots=True, repr=False)
class Finding:
    field: Field
    scan: Scan
    spans: list[Span]

    def value(self, span: Span) -> str:
        return self.scan.text[span.start : span.end]


class Detector:
    """Serves one batch. It remembers only what depends on a text alone, so order cannot matter."""

    def __init__(self, numbers: Numbers, people: People) -> None:
        remember = lru_cache(_REMEMBERED)
        self._scan = remember(lambda text: scan(text, numbers))
        self._stretches = remember(lambda text: list(map(tuple, people.stretches(text))))
        self._read = remember(people.read)

    def find(self, fields: Sequence[Field], check_time: Callable[[], None]) -> list[Finding]:
        findings, questions, facts = [], Questions(), set[str]()
        for field in fields:
            check_time()
            found = self._scan(field.text)
            finding = Finding(field, found, list(found.spans))
            facts.update(found.facts)
            if field.form is Form.MESSAGE:
                finding.spans += questions.hear(field.role, found)
            elif field.form in (Form.LINK, Form.SOURCE_ID):
                finding.spans = _unmistakable(finding)
            elif field.key and (slot := slot_of(field.key, field.parent)):
                if not slot.kind:
                    facts.add(found.text)
                elif kind := kind_under(slot, found.text):
                    finding.spans.append(Span(0, len(found.text), kind, LABELLED))
            findings.append(finding)
        echoes = Echoes()
        for finding in findings:
            finding.spans = [
                span
                for span in finding.spans
                if span.score >= LABELLED or not _is_fact(finding, span, facts)
            ]
            for span in finding.spans:
                if span.score >= LIKELY:
                    echoes.learn(finding.value(span), span.kind)
        self._add_people(findings, echoes, check_time)
        for finding in findings:
            check_time()
            repeats = list(echoes.find(finding.scan))
            if finding.field.form is Form.SOURCE_ID:
                repeats = [
                    span for span in repeats if span.kind in _CONTACT and span.end - span.start > 6
                ]
            elif finding.field.form in (Form.KEY, Form.LINK):
                repeats = [span for span in repeats if not _is_schema(finding, span)]
            finding.spans += repeats
        return findings

    def _add_people(
        self, findings: list[Finding], echoes: Echoes, check_time: Callable[[], None]
    ) -> None:
        guesses: list[tuple[Finding, Span]] = []
        brands, asks_brand = set[str](), False
        for finding in findings:
            if finding.field.form not in _PROSE and not (
                finding.field.form is Form.KEY and " " in finding.field.text
            ):
                continue
            text = finding.scan.text
            slot = finding.field.key and slot_of(finding.field.key, finding.field.parent)
            if slot and not slot.kind:
                continue
            stretches = self._stretches(text)
            taken = [span for span in finding.spans if span.score >= LIKELY]
            unexplained = {
                span.start
                for span in outside(
                    [
                        Span(w.start, w.end, Kind.PERSON, 0)
                        for each in stretches
                        for w in each
                        if w.is_candidate and not echoes.knows(w.shown)
                    ],
                    taken,
                )
            }
            spans = []
            for words in stretches:
                if any(word.start in unexplained for word in words):
                    check_time()
                    spans += self._read(text, words)
            for span in outside(
                spans,
                [each for each in taken if each.kind is not Kind.PERSON and each.score > LIKELY],
            ):
                if is_brand(text, span.start, span.end) or (
                    asks_brand and finding.field.role == "user"
                ):
                    brands.add(fold(finding.value(span)))
                else:
                    guesses.append((finding, span))
            if finding.field.role == "assistant":
                asks_brand = bool(ASKS_BRAND.search(text))
        for finding, span in guesses:
            if fold(finding.value(span)) not in brands:
                finding.spans.append(span)
                if span.score >= LIKELY:
                    echoes.learn(finding.value(span), Kind.PERSON)


def _is_fact(finding: Finding, span: Span, facts: set[str]) -> bool:
    if span.score == SHAPED and span.kind is not Kind.CARD:
        return False
    return finding.value(span) in facts or (
        finding.scan.text in facts and " " not in finding.scan.text
    )


def _unmistakable(finding: Finding) -> list[Span]:
    """An id is meant to look like one, so only contact details and secrets count against it."""
    if regex.search(UUID, finding.scan.text, regex.IGNORECASE):
        return [span for span in finding.spans if span.score == CERTAIN and span.kind in _CONTACT]
    return [span for span in finding.spans if span.score >= SHAPED and span.kind in _CONTACT]


def _is_schema(finding: Finding, span: Span) -> bool:
    """A customer called Price does not make "price" a personal key."""
    from evals.sanitizer.detect.words import is_ordinary

    return finding.value(span).isalpha() and is_ordinary(finding.value(span))
