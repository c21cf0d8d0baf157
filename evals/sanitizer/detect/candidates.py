"""Picks out the runs of words that could be a name. Most sentences have none."""

from collections.abc import Iterator
from string import ascii_lowercase
from typing import NamedTuple

import regex

from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    PARTICLES,
    TITLES,
    WORD,
    is_capitalised,
    is_ordinary,
    is_proper,
)

_SENTENCE = regex.compile(r"(?:[^\n.!?。]|(?<=\b\p{Lu}\p{Ll}?)\.|[.!?](?=[^\s.!?])){1,2000}+")
_AFTER_CODE = regex.compile(r"(?<=[a-z]\.(?=[a-z])|[0-9_/\\@#<$]|\w')")
_BEFORE_CODE = regex.compile(r"[0-9_@(=\\]|[./][a-z]|'t\b")
_ADDRESSED = regex.compile(
    r"(?i)(?<=\b(?:hi|hello|hey|dear|thanks|thank you|bye|sorry|welcome|morning|afternoon|evening"
    r"|(?:hi|hey|hello),? it'?s|regards|cheers|sincerely|i'?m|i am|this is|ask for|named|under"
    r"|tell|(?:spoke|speak|speaking"
    r"|talk|talked|talking|chatted|chatting|meet|meeting|appointment) (?:to|with)),? )"
)
_BETWEEN = regex.compile(r"(?<=\b\w)\. ?| {1,2}")
_DRAWN_OUT = regex.compile(r"([a-z])\1\1|hh$")
_CONTEXT = 6  # Words on each side.
_LONGEST = 8


class Candidate(NamedTuple):
    words: tuple[tuple[int, int, str], ...]  # Start, end, and the word with a capital.
    context: tuple[int, int]
    is_addressed: bool
    is_recased: bool  # It was written in lower case or in capitals.
    is_in_english: bool

    @property
    def start(self) -> int:
        return self.words[0][0]

    @property
    def end(self) -> int:
        return self.words[-1][1]


class Candidates:
    def __init__(self, common: frozenset[str], *, other_languages: bool) -> None:
        self._common = common
        self._other_languages = other_languages

    def find(self, text: str) -> Iterator[Candidate]:
        for sentence in _SENTENCE.finditer(text):
            matches = list(WORD.finditer(text, *sentence.span()))
            possible = [_is_possible(match[0]) and not _is_code(text, match) for match in matches]
            if not any(possible):
                continue
            known = [is_ordinary(match[0]) for match in matches]
            # Capitals are left out of the count, because names have them in any language.
            unknown = sum(
                not is_known and not match[0][0].isupper()
                for is_known, match in zip(known, matches, strict=True)
            )
            is_english, is_shouted = unknown <= max(sum(known), 1), sentence[0].isupper()
            for first, last in _runs(text, matches, possible):
                run = matches[first : last + 1]
                around = matches[max(first - _CONTEXT, 0) : last + _CONTEXT + 1]
                candidate = Candidate(
                    words=tuple((*match.span(), _titled(match[0])) for match in run),
                    context=(around[0].start(), around[-1].end()),
                    is_addressed=bool(_ADDRESSED.match(text, run[0].start())),
                    is_recased=all(
                        match[0].isupper() or not match[0][0].isupper() for match in run
                    ),
                    is_in_english=is_english or len(run) == len(matches),
                )
                words = [match[0] for match in run]
                if self._is_worth(words, candidate, opens=not first, is_shouted=is_shouted):
                    yield candidate

    def _is_worth(
        self, run: list[str], candidate: Candidate, *, opens: bool, is_shouted: bool
    ) -> bool:
        word, addressed = run[0], candidate.is_addressed
        if word.lower() == word.upper():  # A script without capitals, which English models lack.
            return self._other_languages
        if not candidate.is_recased:
            may_be_typo = opens and len(run) == 1 and not is_known_name(word)
            is_worth = _is_worth_reading(run, addressed, opens=opens)
            return is_worth and not (may_be_typo and self._is_typo(word.lower()))
        is_acronym = len(run) == 1 and word.isupper() and (len(word) == 3 or not is_shouted)
        if is_acronym and not addressed and (len(word) < 5 or not is_known_name(word)):
            return False
        is_readable = candidate.is_in_english or is_given_name(word)
        return is_readable and self._is_worth_recasing(run, addressed)

    def _is_worth_recasing(self, run: list[str], addressed: bool) -> bool:
        if len(run) > 1 and is_given_name(run[0]) and all(map(is_proper, run)):
            return True
        if len(run) > 1 and not is_given_name(run[0]) and self._is_typo("".join(run).lower()):
            return False
        for word in map(str.lower, run):
            if is_ordinary(word):
                if (
                    is_given_name(word)
                    and is_proper(word)
                    and (addressed or word not in self._common)
                ):
                    return True
            elif len(word) < 4:
                if is_given_name(word) and (addressed or is_proper(word) or len(run) > 1):
                    return True
            elif is_known_name(word) or is_proper(word) or not self._is_typo(word):
                return True
        return False

    def _is_typo(self, word: str) -> bool:
        """Is the word one slip away from a common one, or two of them without the space?"""
        if len(word) > 20 or not word.isascii():
            return False
        splits = [(word[:cut], word[cut:]) for cut in range(len(word) + 1)]
        near = {left + letter + right for left, right in splits for letter in ascii_lowercase}
        near |= {left + right[1:2] + right[:1] + right[2:] for left, right in splits}
        if len(word) > 5:
            near |= {
                left + letter + right[1:]
                for left, right in splits
                for letter in ("", *ascii_lowercase)
            }
        return not self._common.isdisjoint(near - {word}) or any(
            min(len(left), len(right)) > 1
            and {left, right} & FILLER
            and is_ordinary(left)
            and is_ordinary(right)
            for left, right in splits
        )


def _is_possible(word: str) -> bool:
    lower = word.lower()
    if lower in FILLER or lower in CALENDAR:
        return word in ("Will", "May", "April", "June", "August", "Jan")
    if len(word) == 1 or lower in TITLES or lower in PARTICLES or _DRAWN_OUT.search(lower):
        return False
    return is_capitalised(word) or not is_ordinary(word) or is_known_name(word)


def _is_code(text: str, match: regex.Match[str]) -> bool:
    return bool(_AFTER_CODE.match(text, match.start()) or _BEFORE_CODE.match(text, match.end()))


def _is_worth_reading(run: list[str], addressed: bool, *, opens: bool) -> bool:
    if len(run) == 1 and (run[0].lower() in CALENDAR or run[0].lower() in FILLER):
        return addressed or (run[0] == "Will" and not opens)
    return any(
        not is_ordinary(word)
        or is_given_name(word)
        or (is_known_name(word) and is_proper(word) and (index or not opens))
        for index, word in enumerate(run)
    )


def _runs(
    text: str, matches: list[regex.Match[str]], possible: list[bool]
) -> Iterator[tuple[int, int]]:
    """Neighbouring words in the same letter case, with any initials and particles between them."""
    first = 0
    while first < len(matches):
        last = first
        if possible[first]:
            for each in range(first + 1, min(first + _LONGEST, len(matches))):
                word = matches[each][0]
                if not _BETWEEN.fullmatch(text, matches[each - 1].end(), matches[each].start()):
                    break
                if possible[each] and word[0].isupper() == matches[first][0][0].isupper():
                    last = each
                elif word.lower() not in PARTICLES and (len(word) > 1 or word in "Iai"):
                    break
            yield first, last
        first = last + 1


def _titled(word: str) -> str:
    titled = word.title() if word.islower() or word.isupper() else word
    return titled if len(titled) == len(word) and word not in PARTICLES else word
