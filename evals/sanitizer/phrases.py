"""Finding known values again, whatever their case, accents, spacing or punctuation."""

import unicodedata
from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

import regex

from evals.sanitizer.placeholders import PLACEHOLDER
from evals.sanitizer.reading import read

T = TypeVar("T")

# Scripts that do not put spaces around a name: each character is a token.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"{PLACEHOLDER.pattern}|[{UNSPACED}]|\p{{N}}+|[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+", regex.V1
)
_ACCENTS = regex.compile(r"[\u0300-\u036f]")


def fold_word(word: str) -> str:
    if word.isascii():
        return word.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", word).casefold())


def tokens(text: str) -> list[tuple[int, int, str]]:
    """Folded runs of letters or digits. A placeholder is an empty token."""
    return [
        (*match.span(), "" if match["kind"] else fold_word(match[0]))
        for match in _TOKEN.finditer(text)
    ]


def fold(value: str) -> str:
    return "".join(token for _, _, token in tokens(read(value).text))


def find_phrases(
    text: str, lengths: Collection[int], lookup: Callable[[str], T | None]
) -> Iterator[tuple[int, int, T]]:
    """Every run of whole tokens that `lookup` knows, given the folded lengths that it knows."""
    if not lengths:
        return
    longest = max(lengths)
    found = tokens(text)
    for first, (start, _, _) in enumerate(found):
        run = ""
        for last in range(first, len(found)):
            _, end, token = found[last]
            run += token
            if not token or len(run) > longest:
                break
            if len(run) in lengths and (known := lookup(run)) is not None:
                yield start, end, known
