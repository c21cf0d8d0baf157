"""Finding phrases as whole words, whatever their case, spacing or apostrophes."""

from functools import lru_cache
from itertools import pairwise

import regex

from evals.scoring.folding import UNSPACED, WORD, Offsets, fold, fold_character

_TOKEN = regex.compile(
    rf"(?V1)(?P<kind><[a-z_]*[a-z]>)|(?P<number>\d+)|(?P<word>[{WORD}--\d]+)|(?P<other>[^ ])"
)
_SPACE = r"[*_]*+ [ *_]*+"  # Markdown emphasis may open or close between two words.
_SKIP_PLACEHOLDER = r"<[a-z_]+_\d+>(*SKIP)(*FAIL)"  # "order" is not said in <ORDER_1>.
_CONTINUATION = r"[\p{M}\p{Hangul_Syllable_Type=T}]"  # The rest of a letter or a syllable.


def find_phrase(phrases: tuple[str, ...], text: str, start: int = 0) -> tuple[int, int] | None:
    """The span of the first of the phrases to occur in the text, at `start` or later."""
    match = _compile(phrases).search(fold(text), pos=len(fold(text[:start])))
    return Offsets(map(fold_character, text)).source(*match.span()) if match else None


@lru_cache(maxsize=256)
def _compile(phrases: tuple[str, ...]) -> regex.Pattern[str]:
    longest_first = sorted((fold(phrase).strip() for phrase in phrases), key=len, reverse=True)
    patterns = [_pattern(phrase) for phrase in longest_first if phrase]
    return regex.compile("|".join([*patterns, _SKIP_PLACEHOLDER]), regex.V1)


def _pattern(phrase: str) -> str:
    tokens = list(_TOKEN.finditer(phrase))
    # "can" is not said in "can't", nor "5" in "5.99".
    before = {"word": rf"(?<!{WORD})", "number": rf"(?<!{WORD}|\d[.,])"}
    after = {"word": rf"(?!{WORD}|'t\b)", "number": rf"(?!{WORD}|[.,]\d)"}
    pattern = before.get(tokens[0].lastgroup or "", "") + _token(tokens[0])
    for previous, token in pairwise(tokens):
        needs_space = previous.lastgroup == token.lastgroup and token.lastgroup in before
        pattern += (_SPACE if needs_space else f"(?:{_SPACE})?") + _token(token)
    if regex.match(UNSPACED, phrase[-1]):
        return f"{pattern}(?!{_CONTINUATION})"
    return pattern + after.get(tokens[-1].lastgroup or "", "")


def _token(token: regex.Match[str]) -> str:
    if token["kind"]:
        return rf"{token[0][:-1]}(?:_\d+)?>"
    return regex.escape(token[0])


def any_of(phrases: tuple[str, ...]) -> str:
    """Phrases as a reason names them: “a”, “b” or “c”."""
    quoted = [f"“{phrase}”" for phrase in phrases]
    if len(quoted) > 5:
        quoted[4:] = [f"{len(quoted) - 4} other phrases"]
    return " or ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))
