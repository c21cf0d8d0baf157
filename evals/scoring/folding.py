"""Comparing text by how it reads, and finding the way back to the stored characters."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import accumulate

# Patterns for one character. They are for `re`, since an exported suite has no other engine.
# Chinese, Thai and their like put no space between words, and Korean and Japanese attach
# particles, so a word of theirs can begin or end anywhere.
UNSPACED = (
    r"[\u0e00-\u109f\u1780-\u17ff\ua9e0-\ua9ff\uaa60-\uaa7f"  # Thai, Lao, Tibetan, Myanmar, Khmer
    r"\u1100-\u11ff\ua960-\ua97f\uac00-\ud7ff"  # Hangul
    r"\u3005-\u9fff\uf900-\ufaff\uff66-\uffdc\U0001aff0-\U0001b16f\U00020000-\U0003ffff]"  # CJK
)
MARK = f"[{''.join(c for c in map(chr, range(0x1F000)) if unicodedata.category(c)[0] == 'M')}]"
WORD = rf"(?:(?!{UNSPACED})(?:[^\W_]|{MARK}))"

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
