"""Finding phrases as whole words, whatever their case, spacing or apostrophes."""

import re
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from evals.scoring.folding import MARK, UNSPACED, WORD, Offsets, fold, fold_character

_TOKEN = re.compile(
    rf"(?P<kind><[a-z_]*[a-z]>)|(?P<number>\d+)|(?P<word>(?:(?!\d){WORD})+)|(?P<other>[^ ])"
)
_SPACE = r"[*_]*+ [ *_]*+"  # Markdown emphasis may open or close between two words.
_PLACEHOLDER = r"(?P<placeholder><[a-z_]+_\d+>)"

# Where a phrase may begin and end: "can" is not said in "can't", nor "5" in "5.99". These are
# slow to compile, so every phrase shares them.
_STARTS = {"word": re.compile(rf"(?<!{WORD})"), "number": re.compile(rf"(?<!{WORD})(?<!\d[.,])")}
_ENDS = {"word": re.compile(rf"(?!{WORD}|'t\b)"), "number": re.compile(rf"(?!{WORD}|[.,]\d)")}
_SYLLABLE_END = re.compile(rf"(?!{MARK}|[\u11a8-\u11ff\ud7cb-\ud7fb])")  # Or a Hangul final.
_ANYWHERE = re.compile("")


class _Phrase(NamedTuple):
    start: re.Pattern[str]
    words: re.Pattern[str]
    end: re.Pattern[str]

    def search(self, text: str, position: int) -> tuple[int, int] | None:
        while match := self.words.search(text, position):
            if match["placeholder"]:  # "order" is not said in <ORDER_1>.
                position = match.end()
            elif self.start.match(text, match.start()) and self.end.match(text, match.end()):
                return match.span()
            else:
                position = match.start() + 1
        return None


def find_phrase(phrases: tuple[str, ...], text: str, start: int = 0) -> tuple[int, int] | None:
    """The span of the first of the phrases to occur in the text, at `start` or later."""
    folded, position = fold(text), len(fold(text[:start]))
    spans = filter(None, (phrase.search(folded, position) for phrase in _compile(phrases)))
    first = min(spans, key=lambda span: (span[0], -span[1]), default=None)
    return first and Offsets(map(fold_character, text)).source(*first)


@lru_cache(maxsize=256)
def _compile(phrases: tuple[str, ...]) -> list[_Phrase]:
    return [_phrase(folded) for phrase in phrases if (folded := fold(phrase).strip())]


def _phrase(phrase: str) -> _Phrase:
    tokens = list(_TOKEN.finditer(phrase))
    words = _token(tokens[0])
    for previous, token in pairwise(tokens):
        needs_space = previous.lastgroup == token.lastgroup and token.lastgroup in _STARTS
        words += (_SPACE if needs_space else f"(?:{_SPACE})?") + _token(token)
    end = _ENDS.get(tokens[-1].lastgroup or "", _ANYWHERE)
    return _Phrase(
        start=_STARTS.get(tokens[0].lastgroup or "", _ANYWHERE),
        words=re.compile(f"{words}|{_PLACEHOLDER}"),
        end=_SYLLABLE_END if re.match(UNSPACED, phrase[-1]) else end,
    )


def _token(token: re.Match[str]) -> str:
    if token["kind"]:
        return rf"{token[0][:-1]}(?:_\d+)?>"
    return re.escape(token[0])


def any_of(phrases: tuple[str, ...]) -> str:
    """Phrases as a reason names them: “a”, “b” or “c”."""
    quoted = [f"“{phrase}”" for phrase in phrases]
    if len(quoted) > 5:
        quoted[4:] = [f"{len(quoted) - 4} other phrases"]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
