"""Weighs all the evidence in one conversation, from the surest and cheapest to the model's."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import regex

from evals.sanitizer.detect.answers import Questions
from evals.sanitizer.detect.echoes import Echoes
from evals.sanitizer.detect.finding import Finding
from evals.sanitizer.detect.gazetteer import is_given_name
from evals.sanitizer.detect.guesses import REMEMBERED, Guesser
from evals.sanitizer.detect.keys import kind_under, slots_of
from evals.sanitizer.detect.numbers import Numbers
from evals.sanitizer.detect.scan import scan
from evals.sanitizer.detect.shapes import UUID
from evals.sanitizer.detect.words import is_ordinary
from evals.sanitizer.fields import Field, Form
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import CERTAIN, LABELLED, LIKELY, SHAPED, Span

_CONTACT_OR_SECRET = (Kind.EMAIL, Kind.PHONE, Kind.SECRET)
_TYPED_KINDS = (Kind.ID, Kind.ACCOUNT, Kind.CARD, Kind.BANK, Kind.ORDER)
_TYPED = regex.compile(r"((?:[a-z]{3,12}_){1,3})[0-9]{4,}")
_UUID = regex.compile(UUID, regex.IGNORECASE)


class Detector:
    """Serves one batch. It remembers only what depends on a text alone, so order cannot matter."""

    def __init__(self, numbers: Numbers, guesser: Guesser) -> None:
        self._scan = lru_cache(REMEMBERED)(lambda text: scan(text, numbers))
        self._guesser = guesser

    def find(self, fields: Sequence[Field], check_time: Callable[[], None]) -> list[Finding]:
        findings, questions, facts = [], Questions(), set[str]()
        for field, slot in zip(fields, slots_of(fields), strict=True):
            check_time()
            found = self._scan(field.text)
            findings.append(finding := Finding(field, found, list(found.spans)))
            facts.update(found.facts)
            if field.form is Form.MESSAGE:
                finding.spans += questions.hear(field.role, found)
            elif field.form in (Form.LINK, Form.SOURCE_ID):
                finding.spans = _unmistakable(finding)
            elif slot and not slot.kind:
                facts.add(found.text)
            elif slot and (kind := kind_under(slot, found.text)):
                finding.spans.append(Span(0, len(found.text), kind, LABELLED))
        echoes = Echoes()
        for finding in findings:
            finding.spans = [
                _without_type(finding, span)
                for span in finding.spans
                if not _is_fact(finding, span, facts)
            ]
            for span in finding.spans:
                if span.score >= LIKELY:
                    echoes.learn(finding.value(span), span.kind)
        prose = [finding for finding in findings if _is_prose(finding.field)]
        self._guesser.add_names(prose, facts, echoes, check_time)
        for finding in findings:
            check_time()
            finding.spans += (span for span in echoes.find(finding.scan) if _counts(finding, span))
        return findings


def _is_prose(field: Field) -> bool:
    if field.form is Form.KEY:
        return field.text[:1].isupper() or " " in field.text
    return field.form in (Form.MESSAGE, Form.VALUE)


def _is_fact(finding: Finding, span: Span, facts: set[str]) -> bool:
    """Was a value that only looks personal called a product, a flight or the like somewhere?"""
    if span.score >= LABELLED or span.kind in (Kind.PERSON, Kind.SECRET):
        return False
    if span.score == SHAPED and span.kind is not Kind.IP:  # A version can look like an address.
        return False
    text = finding.scan.text
    return finding.value(span) in facts or (text in facts and " " not in text)


def _without_type(finding: Finding, span: Span) -> Span:
    """In "gift_card_4421486", the words say how someone paid and only the digits say who."""
    if span.kind in _TYPED_KINDS and (typed := _TYPED.fullmatch(finding.value(span))):
        words = typed[1].split("_")[:-1]
        if all(map(is_ordinary, words)) and not is_given_name(words[0]):
            return span._replace(start=span.start + typed.end(1))
    return span


def _unmistakable(finding: Finding) -> list[Span]:
    """An id is meant to look like one, so only contact details and secrets count against it."""
    least = CERTAIN if _UUID.search(finding.scan.text) else SHAPED
    return [s for s in finding.spans if s.score >= least and s.kind in _CONTACT_OR_SECRET]


def _counts(finding: Finding, repeat: Span) -> bool:
    value = finding.value(repeat)
    if finding.field.form is Form.SOURCE_ID:
        return repeat.kind in _CONTACT_OR_SECRET and len(value) > 6
    if finding.field.form in (Form.KEY, Form.LINK):
        # A customer called Price does not make "price" a personal key.
        return not (value.isalpha() and is_ordinary(value))
    return True
