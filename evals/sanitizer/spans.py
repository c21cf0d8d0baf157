"""Stretches of text that hold a value, and what happens where they overlap."""

from collections.abc import Iterable
from typing import NamedTuple

from evals.sanitizer.placeholders import Kind

# Scores rank the evidence for a span's kind. Below LIKELY a span only adds doubt.
DOUBTFUL = 0.3
LIKELY = 0.5  # The shape alone.
SHAPED = 0.6  # A shape that is typical of one kind.
ASKED = 0.7  # The answer to a question.
LABELLED = 0.8  # Named by a label or a key.
CERTAIN = 0.9  # Unmistakable, or checked by a checksum.
ORDERED = 1.0  # The project's own policy.


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float


def merge(spans: Iterable[Span]) -> list[Span]:
    """Join overlapping spans, so that no piece is left. The longest, then surest, names the kind."""
    merged: list[Span] = []
    best = (0, 0.0)
    for span in sorted(spans):
        rank = (span.end - span.start, span.score)
        if merged and span.start < merged[-1].end:
            last = merged[-1]
            leader = span if rank > best else last
            merged[-1] = Span(last.start, max(last.end, span.end), leader.kind, leader.score)
            best = max(best, rank)
        else:
            merged.append(span)
            best = rank
    return merged
