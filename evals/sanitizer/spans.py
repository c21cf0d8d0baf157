"""Stretches of text that hold a value, and what happens where they overlap."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator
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

_CORE = re.compile(r"\w(?:.*\w)?", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int
    kind: Kind
    score: float


def merge(spans: Iterable[Span]) -> list[Span]:
    """Join overlapping spans, so that no piece is left. The longest, then surest, sets the kind"""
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


def outside(spans: Iterable[Span], others: Iterable[Span]) -> list[Span]:
    """The spans that overlap none of the others."""
    blocks = merge(others)
    ends = [block.end for block in blocks]
    return [
        span
        for span in spans
        if (at := bisect(ends, span.start)) == len(blocks) or blocks[at].start >= span.end
    ]


def subtract(spans: Iterable[Span], holes: Iterable[Span], text: str) -> Iterator[list[Span]]:
    """For each span, the pieces that the holes leave of it and that hold a letter or a digit."""
    blocks = merge(holes)
    ends = [block.end for block in blocks]
    for span in spans:
        edges, at = [span.start], bisect(ends, span.start)
        while at < len(blocks) and blocks[at].start < span.end:
            edges += blocks[at][:2]
            at += 1
        if len(edges) == 1:
            yield [span]
            continue
        pieces = zip(edges[::2], [*edges[1::2], span.end], strict=True)
        cores = (_CORE.search(text, start, end) for start, end in pieces)
        yield [span._replace(start=core.start(), end=core.end()) for core in cores if core]
