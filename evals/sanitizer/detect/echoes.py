"""Finds a value that was recognised once wherever else the conversation repeats it."""

import re
from collections.abc import Iterator

import regex

from evals.sanitizer.detect.facts import DATE
from evals.sanitizer.detect.gazetteer import is_known_name
from evals.sanitizer.detect.scan import Scan
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    PARTICLES,
    TITLES,
    WORD,
    is_capitalised,
    is_ordinary,
)
from evals.sanitizer.identities import birth_date, phone
from evals.sanitizer.phrases import UNSPACED, find_phrases, fold, fold_word
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import LIKELY, Span

_LONGEST = 64
_DATE = regex.compile(DATE, regex.IGNORECASE)
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_GLUED = regex.compile(r"[0-9A-Za-z]{2}|[0-9][.,][0-9]")
_GREETED = regex.compile(
    r"(?i)(?<=(?:\b(?:hi|hello|hey|dear|thanks|you|ok|okay|mrs?|ms|dr)[,.]?|,) )"
)
_AS_NOUN = regex.compile(
    r"(?i)(?<=\b(?:the|an?|my|your|in|is|of|on|it|i|we|by|until|[0-9]{1,2}(?:th)?) )"
)
_AS_VERB = regex.compile(
    r"(?i) (?:i|you|we|it|he|she|they|the|this|that|my|your|there|be|[0-9]+)\b"
)
_ENDS = regex.compile(r" *(?:[,.!?\n]|$)")


class Echoes:
    def __init__(self) -> None:
        self._values: dict[str, Kind] = {}
        self._parts: set[str] = set()  # Single words of names.
        self._births: set[str] = set()
        self._lengths: set[int] = set()

    def learn(self, value: str, kind: Kind) -> None:
        forms = [fold(value)]
        if kind is Kind.PERSON:
            parts = [part for word in WORD.findall(value) for part in word.split("-")]
            forms += (
                fold(part)
                for part in parts
                if _is_telling(part)
                or (len(parts) < 3 and len(part) > 1 and part.lower() not in TITLES)
            )
            self._parts.update(forms[1:])
        elif kind is Kind.BIRTH_DATE:
            self._births.add(birth_date(value))
            forms = forms if len(forms[0]) > 5 else []
        elif kind is Kind.PHONE:
            forms.append(phone(value))
        elif kind is Kind.ADDRESS:
            # A town alone may be where someone flies to.
            lines = [value, *re.split("[,\n]", value)[:1]]
            forms = [fold(line) for line in lines if any(map(str.isdigit, line))]
        for form in forms:
            if (1 if kind is Kind.PERSON else 3) < len(form) <= _LONGEST:
                self._values.setdefault(form, kind)
                self._lengths.add(len(form))

    def will_find(self, word: str) -> bool:
        return fold_word(word) in self._values and not is_ordinary(word)

    def find(self, scan: Scan) -> Iterator[Span]:
        text = scan.text
        for start, end, kind in find_phrases(text, self._lengths, self._values.get):
            if self._is_same(scan, start, end, kind):
                yield Span(start, end, kind, LIKELY)
        if self._births and scan.plain != text:
            for match in _DATE.finditer(text):
                if birth_date(match[0]) in self._births:
                    yield Span(*match.span(), Kind.BIRTH_DATE, LIKELY)

    def _is_same(self, scan: Scan, start: int, end: int, kind: Kind) -> bool:
        """Is this the value again, and not a price, a date or a word that is spelt like it?"""
        text, value = scan.text, scan.text[start:end]
        pieces = re.findall(r"\w+", value)
        if not value.isalpha() and any(map(str.isdigit, value)):
            if len(value) > 7 and scan.plain[start:end] == value:
                return True
            edges = text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1]
            is_fact = scan.plain[start:end] != value and kind is not Kind.BIRTH_DATE
            return (
                not is_fact
                and not any(map(_GLUED.fullmatch, edges))
                and (len(pieces) == 1 or len(value) > 5)
            )
        if _UNSPACED.match(value):
            return True
        if len(pieces) > 1:
            if all(len(piece) > 1 and piece.lower() in FILLER for piece in pieces):
                return False
            return (
                fold(value) not in self._parts
                or ("'" in value and " " not in value)
                or all(len(p) == 1 for p in pieces)
            )
        if not is_ordinary(value):
            if value.isupper() and len(value) < 4:  # Mia is not the airport MIA.
                return kind is not Kind.PERSON or (text.isupper() and " " in text)
            return len(value) > 2 or is_capitalised(value)
        if _GREETED.match(text, start) and (is_capitalised(value) or _ENDS.match(text, end)):
            return True
        if value.lower() in FILLER or value.lower() in CALENDAR:
            return is_capitalised(value) and not (
                _AS_VERB.match(text, end) or _AS_NOUN.match(text, start)
            )
        if not value.islower() or kind is not Kind.PERSON:
            return True
        return bool(_ENDS.match(text, end)) and not _AS_NOUN.match(text, start)


def _is_telling(part: str) -> bool:
    """Would this word of a long name, met alone, still point to the person?"""
    is_name = is_known_name(part) or not is_ordinary(part)
    return is_name and len(part) > 1 and part.lower() not in PARTICLES | TITLES
