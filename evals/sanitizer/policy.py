"""What a project wants removed and kept."""

import hmac
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Annotated

import regex
from pydantic import AfterValidator, Field

from evals.sanitizer.phrases import find_phrases, fold
from evals.sanitizer.placeholders import PLACEHOLDER, Kind
from evals.value import Value

LONGEST_VALUE = 200  # In letters and digits.
LONGEST_PATTERN = 500


def fingerprint(value: str, key: bytes) -> str:
    """The 64 characters by which a removed value is remembered."""
    return _digest(fold(_findable(value)), key)


def _digest(folded: str, key: bytes) -> str:
    # The length comes first, so that a search hashes only runs of words that could match.
    return f"{len(folded):02x}{hmac.digest(key, folded.encode(), 'sha256').hex()[:62]}"


def _findable(value: str) -> str:
    if PLACEHOLDER.search(value):
        raise ValueError("The text holds a placeholder. Give the text on each side separately.")
    if not (length := len(fold(value))):
        raise ValueError("The text needs at least one letter or digit.")
    if length > LONGEST_VALUE:
        raise ValueError(
            f"The text has more than {LONGEST_VALUE} letters and digits. Give it in shorter parts."
        )
    return value


def _usable(pattern: str) -> str:
    if len(pattern) > LONGEST_PATTERN:
        raise ValueError(f"A pattern can have at most {LONGEST_PATTERN} characters.")
    # Compiling unrolls counted repeats, so nested or huge ones would exhaust memory.
    size = 1
    for least in regex.findall(r"\{\s*(\d+)", pattern):
        size *= max(int(least), 1)
    if size > 100_000:
        raise ValueError("The pattern's repeat counts are too large. Split it, or use +.")
    try:
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError) as error:
        raise ValueError(f"The pattern is not a valid regular expression: {error}.") from None
    if compiled.fullmatch(""):
        raise ValueError("The pattern matches empty text. Make it require a character.")
    return pattern


class Remembered(Value):
    """Values that people removed by hand, known only by their fingerprints."""

    key: bytes = Field(repr=False)
    digests: Mapping[Annotated[str, Field(pattern="^[0-9a-f]{64}$")], Kind] = Field(repr=False)

    @cached_property
    def _lengths(self) -> frozenset[int]:
        return frozenset(int(digest[:2], 16) for digest in self.digests)

    def find(self, text: str) -> Iterator[tuple[int, int, Kind]]:
        return find_phrases(
            text, self._lengths, lambda run: self.digests.get(_digest(run, self.key))
        )


Term = Annotated[str, AfterValidator(_findable)]


class Policy(Value):
    # The project's patterns and terms, and remembered values, go whatever the kinds.
    kinds: frozenset[Kind] = frozenset(Kind)
    patterns: tuple[Annotated[str, AfterValidator(_usable)], ...] = Field(
        default=(), max_length=100
    )
    always_remove: tuple[Term, ...] = Field(default=(), max_length=10_000, repr=False)
    always_keep: tuple[Term, ...] = Field(default=(), max_length=10_000)
    remembered: Remembered | None = None
