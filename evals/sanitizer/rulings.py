"""Applies a project's policy to what was detected."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from evals.sanitizer.detect.finding import Finding
from evals.sanitizer.fields import Form
from evals.sanitizer.phrases import find_phrases, fold
from evals.sanitizer.placeholders import PLACEHOLDER, Kind
from evals.sanitizer.policy import Policy
from evals.sanitizer.spans import LIKELY, ORDERED, Span, merge, outside, subtract

_PATTERN_SECONDS = 1.0
_SECONDS_A_CHARACTER = 1e-5


class SlowPatternError(Exception):
    """One of the project's own patterns ran out of time."""


class Rulings:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self._patterns = [regex.compile(pattern) for pattern in policy.patterns]
        self._remove = _Terms(policy.always_remove)
        self._keep = _Terms(policy.always_keep)

    def apply(self, finding: Finding) -> list[Span]:
        """The stretches to replace, in order. None overlaps another, or a placeholder."""
        text = finding.scan.reading.text
        spans = self._wanted([span for span in finding.spans if span.score >= LIKELY])
        if finding.field.form is not Form.SOURCE_ID:
            spans += self._matches(text)
        if spans and (kept := list(self._keep.find(text))):
            # A kept term is cut out of a name, but opens no hole in an email address or a key.
            spans = [
                piece
                for span, pieces in zip(spans, subtract(spans, kept, text), strict=True)
                for piece in (pieces if span.kind is Kind.PERSON or not pieces else [span])
            ]
        spans += self._remove.find(text)
        if self._policy.remembered:
            spans += (Span(*found, ORDERED) for found in self._policy.remembered.find(text))
        if not spans:
            return []
        spans = merge(_join_names(merge(spans), text))
        held = [Span(*match.span(), Kind.CUSTOM, 0) for match in PLACEHOLDER.finditer(text)]
        return [piece for pieces in subtract(spans, held, text) for piece in pieces]

    def _wanted(self, spans: list[Span]) -> list[Span]:
        """A value of a kind that stays is not removed as a mere guess at another kind."""
        wanted = [span for span in spans if span.kind in self._policy.kinds]
        if len(wanted) == len(spans):
            return spans
        staying = [s for s in merge(spans) if s.kind not in self._policy.kinds]
        guesses = [span for span in wanted if span.score == LIKELY]
        return [span for span in wanted if span.score > LIKELY] + outside(guesses, staying)

    def _matches(self, text: str) -> Iterator[Span]:
        seconds = _PATTERN_SECONDS + _SECONDS_A_CHARACTER * len(text)
        for number, pattern in enumerate(self._patterns, 1):
            try:
                for match in pattern.finditer(text, timeout=seconds):
                    if match[0]:
                        yield Span(*match.span(), Kind.CUSTOM, ORDERED)
            except TimeoutError:
                raise SlowPatternError(number) from None


def _join_names(spans: list[Span], text: str) -> Iterator[Span]:
    """Parts of a name that were found one by one, and stand side by side, are one name."""
    yield from spans
    for left, right in pairwise(spans):
        between = text[left.end : right.start]
        if left.kind is right.kind is Kind.PERSON and between in (" ", "-", "+"):
            yield left._replace(end=right.end)


class _Terms:
    def __init__(self, terms: tuple[str, ...]) -> None:
        self._kinds = {fold(term): Kind.CUSTOM for term in terms}
        self._lengths = set(map(len, self._kinds))

    def find(self, text: str) -> Iterator[Span]:
        return (Span(*each, ORDERED) for each in find_phrases(text, self._lengths, self._kinds.get))
