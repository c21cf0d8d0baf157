"""Finding a judge's quote in stored text. Every word must be there, in order."""

import json
import re
from functools import cached_property, lru_cache
from itertools import accumulate

from evals.scoring.folding import WORD, Offsets, fold

Span = tuple[int, int]

# Tool results hold JSON, and the prompt escapes that again, so an escape may be doubled.
_ESCAPE = re.compile(
    r"\\{1,4}ud[89ab][0-9a-f]{2}\\{1,4}ud[c-f][0-9a-f]{2}|\\{1,4}(?:u[0-9a-f]{4}|[nrt])", re.I
)
_PIECE = re.compile(rf"{_ESCAPE.pattern}|.", re.I | re.DOTALL)
_IGNORED = str.maketrans("", "", " '\"\\*")
_ELLIPSIS = re.compile(r"[\[(]?\.{3,}[\])]?")
_PUNCTUATION = ".,;:!?。、"
_INSIDE_A_WORD = re.compile(rf"(?<={WORD}){WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d|(?<=n)['’]t\b")
_MAX_TRIES = 100


def bare(text: str) -> str:
    """What is left without case, spacing, quote marks, emphasis and JSON escapes."""
    return fold(_ESCAPE.sub(_unescape, text)).translate(_IGNORED)


_bare_piece = lru_cache(maxsize=16384)(bare)


def _unescape(escape: re.Match[str]) -> str:
    single = re.sub(r"\\+", r"\\", escape[0].lower())
    return str(json.loads(f'"{single}"'))


class Quotable:
    """A stored text, ready to be searched for quotes."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._bare = bare(text)

    def locate(self, quote: str) -> list[Span]:
        """Where a `bare` quote stands: one span, one for each side of an ellipsis, or none."""
        if not quote.strip(_PUNCTUATION):
            return []
        fragments = [fragment.strip(_PUNCTUATION) for fragment in _ELLIPSIS.split(quote)]
        return self._in_order([quote]) or self._in_order(list(filter(None, fragments)))

    def _in_order(self, fragments: list[str]) -> list[Span]:
        spans, position = [], 0
        for fragment in fragments:
            if not (found := self._find(fragment, position)):
                return []
            span, position = found
            spans.append(span)
        return spans

    def _find(self, fragment: str, position: int) -> tuple[Span, int] | None:
        for _ in range(_MAX_TRIES):
            if (start := self._bare.find(fragment, position)) < 0:
                break
            span = self._source(start, start + len(fragment))
            # "4 PM" is no quote from "14 PM".
            if not any(self._splits_a_word(edge) for edge in span):
                return span, start + len(fragment)
            position = start + 1
        return None

    def _splits_a_word(self, edge: int) -> bool:
        follows_escape = self._text.endswith(("\\n", "\\r", "\\t"), 0, edge)
        return not follows_escape and bool(_INSIDE_A_WORD.match(self._text, pos=edge))

    def _source(self, start: int, end: int) -> Span:
        offsets, edges = self._map
        first, last = offsets.source(start, end)
        return edges[first], edges[last]

    @cached_property
    def _map(self) -> tuple[Offsets, list[int]]:
        pieces = _PIECE.findall(self._text)
        edges = list(accumulate(map(len, pieces), initial=0))
        return Offsets(map(_bare_piece, pieces)), edges
