"""Keeping only the evidence that is really in the turns that the judge saw."""

from collections.abc import Collection, Sequence
from functools import cache

from evals.conversation import Turn
from evals.result import Evidence
from evals.rubric import Context
from evals.scoring.quotes import Quotable, bare
from evals.scoring.transcript import visible_parts
from evals.scoring.verdict import Citation

MAX_EVIDENCE = 10


def verify(
    citations: Sequence[Citation], turns: Sequence[Turn], sees: Collection[Context]
) -> tuple[Evidence, ...]:
    """Citations count turns from 1, as the prompt does. Evidence counts from 0."""
    quotable = cache(Quotable)

    def locate(citation: Citation) -> list[Evidence]:
        cited = (citation.turn or 0) - 1
        if not (quote := bare(citation.quote or "")):
            seen = 0 <= cited < len(turns) and visible_parts(turns[cited], sees)
            return [Evidence(turn=cited)] if seen else []
        # Judges miscount, so a real quote is taken from the nearest turn that holds it.
        for index in sorted(range(len(turns)), key=lambda index: abs(index - cited)):
            for part, text in visible_parts(turns[index], sees).items():
                if spans := quotable(text).locate(quote):
                    return [Evidence(turn=index, part=part, span=span) for span in spans]
        return []

    found = {item for citation in citations[:MAX_EVIDENCE] for item in locate(citation)}
    return tuple(sorted(found, key=lambda item: (item.turn, item.part, item.span or ())))
