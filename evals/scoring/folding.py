"""Comparing text by how it reads, and finding the way back to the stored characters."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

# Regex classes. Chinese, Thai and their like put no space between words, and Korean and
# Japanese attach particles, so a word of theirs can begin or end anywhere.
UNSPACED = (
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}"
    r"\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
WORD = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]"

_PLAIN = (
    dict.fromkeys("‘’‚‛ʼʻ′`´＇", "'")
    | dict.fromkeys("“”„‟″«»‹›「」『』", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"İ": "i", "ı": "i", "\ufe0f": ""}
)


@lru_cache(maxsize=16384)
def fold_character(character: str) -> str:
    if character in _PLAIN:
        return _PLAIN[character]
    if character.isspace():
        return " "
    if unicodedata.category(character) == "Cf":  # Invisible, such as a soft hyphen.
        return ""
    return unicodedata.normalize("NFKD", character).casefold()


def fold(text: str) -> str:
    """The text with one case, and one kind of space, apostrophe, quote mark, dash and accent."""
    if text.isascii() and text.isprintable():
        return text.lower().replace("`", "'")
    return "".join(map(fold_character, text))


class Offsets:
    """Maps spans of a text that was rewritten piece by piece to the pieces that they came from."""

    def __init__(self, rewritten_pieces: Iterable[str]) -> None:
        self._ends = list(accumulate(map(len, rewritten_pieces)))

    def source(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self._ends, start), bisect_left(self._ends, end) + 1
