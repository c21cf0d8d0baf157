"""Values that answer a question: the assistant asked for a PIN, so the reply holds one."""

from collections.abc import Iterator

import regex

from evals.conversation import Role
from evals.sanitizer.detect.addresses import find_addresses
from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name
from evals.sanitizer.detect.names import name_at
from evals.sanitizer.detect.scan import Scan
from evals.sanitizer.detect.slots import Shape, Slot
from evals.sanitizer.detect.values import PATTERNS, find_values, is_state
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    TITLES,
    WORD,
    is_capitalised,
    is_ordinary,
    is_proper,
)
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import ASKED, LIKELY, SHAPED, Span, outside

_REQUEST = regex.compile(
    r"(?i)[?？]|\b(?:please|need|provide|enter|confirm|verify|tell me|give me|send me|share|type"
    r"|what|may i|can i|could i|let me (?:get|have))\b|:\s*$"
)
_LEAD_IN = regex.compile(
    r"(?i)(?:[\s,.!:;\"'-]++|(?:yes|yeah|yep|sure|ok|okay|oh|um|uh|hi|hello|hey|well|of course"
    r"|thing"
    r"|certainly|no problem|sorry|thanks|please|it'?s|it is|it was|that'?s|that is|that would be"
    r"|this is"
    r"|i'?m|i am|i think|i believe|under|for|use|try|just|put it|book it|(?:his|her"
    r"|the) name (?:is|was)"
    rf"|{'|'.join(sorted(TITLES))})\b){{0,16}}+"
)
_STATED = regex.compile(
    r"(?i)(?<=\b(?:is|was|it'?s|be|named|called|try|maybe|or)(?: an?)?[ :,]{1,3})"
)
_OPENS = regex.compile(r"(?<=[.!?]\s{1,3})")
_MIXED = regex.compile(r"\p{L}[0-9_]|[0-9_]\p{L}")
_RECALLED = regex.compile(
    r"(?<=(?i:\b(?:it|name|answer)(?: was| is|'s) ))\p{Lu}\p{Ll}{2,20}(?= *(?:[,.!?]|$))"
)
_ARTICLE = regex.compile(r"(?i)(?<=\b(?:the|an?|my|your|this|that|in|to) )")
_NAMED = regex.compile(r"(?i)(?<=\b(?:named|called) )")
_REFUSAL = regex.compile(r"(?i)\?|n'?t\b|\b(?:no|not|never|forg[eo]t\w*|why)\b")
_WAS = regex.compile(r" (?:was|is)\b")
_ENDS = regex.compile(r" *(?:[,.!;\n]|$)")
_WHO = regex.compile(
    r"(?i)\bwhom? [a-z' ]{0,40}?\b(?:meet|see|for|to|with|check|receiv|sign|collect)[a-z' ]{0,30}\?"
    r"|\b(?:i'?m|i am|my name(?: is|'s)|call me) \S{1,30} (?:and )?(?:what(?:'?s| is)|and) yours\b"
)
_NAME = Slot(Kind.PERSON, Shape.NAME, "")
_MONEY = regex.compile(r"[1-9][0-9]?[05]0+|20[0-3][0-9]")
_RECENT = regex.compile("20[2-9][0-9]")
_LATE = (Shape.DIGITS, Shape.POSTCODE, Shape.WORDS)
_NO_ANSWER = CALENDAR | TITLES | {"pet", "dog", "cat"}
_SHORT = 3  # A reply of so many words is all answer.


class Questions:
    """Follows one dialogue, turn by turn, and knows what has been asked for."""

    def __init__(self) -> None:
        self._open: list[Slot] = []
        self._answered = False
        self._late: dict[Slot, None] = {}  # People often remember a PIN some turns later.

    def hear(self, role: Role | None, scan: Scan) -> list[Span]:
        asked = list(dict.fromkeys(label.slot for label in scan.labels if label.slot.kind))
        if role == "assistant":
            if _WHO.search(scan.text):
                asked.append(_NAME)
            if self._answered:
                self._open, self._answered = [], False
            if asked and _REQUEST.search(scan.text):
                self._open = list(dict.fromkeys(asked + self._open))
                self._late |= dict.fromkeys(s for s in asked if s.shape in _LATE)
        if role != "user":
            return []
        self._answered = True
        self._late |= dict.fromkeys(
            slot for slot in asked if slot.shape is Shape.DIGITS and slot.kind is Kind.SECRET
        )
        taken = [span for span in scan.spans if span.score >= SHAPED]
        found: list[Span] = []
        fitting = [outside(_answers(slot, scan), taken) for slot in self._open]
        # Several values come in the order in which they were asked for.
        for most in (1, None):
            for spans in fitting:
                found += outside(spans, found)[:most]
        filled = {span.kind for span in taken + found}
        if HIDDEN in scan.text:
            filled |= {kind for kind in Kind if f"<{kind}_" in scan.reading.text}
        self._open.sort(key=lambda slot: slot.kind in filled)
        self._open = [s for s in self._open if s.shape is not Shape.NAME or s.kind not in filled]
        for slot in self._late:
            found += outside(_late_answers(slot, scan), taken + found)
        return found


def _answers(slot: Slot, scan: Scan) -> list[Span]:
    return [Span(*place, slot.kind, ASKED) for place in _places(slot, scan) if slot.kind]


def _late_answers(slot: Slot, scan: Scan) -> Iterator[Span]:
    if slot.shape is Shape.WORDS:
        spans = [
            Span(*match.span(), Kind.SECRET, LIKELY) for match in _RECALLED.finditer(scan.text)
        ]
    else:
        spans = _answers(slot, scan)
    for span in spans:
        value = scan.text[span.start : span.end].lower()
        if len(value) > 3 and not _MONEY.fullmatch(value) and value not in CALENDAR:
            yield span._replace(score=LIKELY)


def _places(slot: Slot, scan: Scan) -> Iterator[tuple[int, int]]:
    start = next(_LEAD_IN.finditer(scan.text)).end()
    is_short = len(scan.text[start:].split(maxsplit=_SHORT)) <= _SHORT
    match slot.shape:
        case Shape.NAME:
            yield from _names(scan.text, start)
        case Shape.ADDRESS:
            yield from find_addresses(scan.plain, [start])
        case Shape.WORDS if "<SECRET_" not in scan.reading.text:
            yield from _security_answers(scan, start, is_short=is_short)
        case Shape.TOKEN:
            yield from _tokens(scan.plain, start)
        case shape if shape in PATTERNS:
            text = scan.text if shape is Shape.DATE else scan.plain
            for first, last in find_values(shape, text, 0, len(text)):
                if is_short or not _is_unrelated(shape, text[first:last]):
                    yield first, last


def _is_unrelated(shape: Shape, value: str) -> bool:
    """In a longer reply, a recent date is nobody's birth and a round sum is nobody's PIN."""
    if shape is Shape.DATE:
        return bool(_RECENT.search(value))
    return shape is Shape.DIGITS and len(value) < 4 and bool(_MONEY.fullmatch(value))


def _names(text: str, start: int) -> Iterator[tuple[int, int]]:
    end = name_at(text, start, promised=True)
    if end and (_ENDS.match(text, end) or _is_telling(text[start:end].split()[0])):
        yield start, end
        return
    for word in WORD.finditer(text, start):
        if is_given_name(word[0]) and is_proper(word[0]) and _is_last(text, word):
            yield word.span()


def _tokens(text: str, start: int) -> Iterator[tuple[int, int]]:
    """A username or a password stands alone, or mixes letters with digits."""
    for first, last in find_values(Shape.TOKEN, text, start, len(text)):
        is_alone = _ENDS.match(text, last) and (first == start or _STATED.match(text, first))
        if is_alone or _MIXED.search(text, first, last):
            yield first, last
    reply = text[start:].rstrip(" .!")
    if reply.isalpha() and is_ordinary(reply) and not is_state(reply):
        yield start, start + len(reply)


def _security_answers(scan: Scan, start: int, *, is_short: bool) -> Iterator[tuple[int, int]]:
    """Any word at all can be one, so its capital or its place in the reply has to tell."""
    text, runs = scan.plain, list[Span]()
    is_willing = len(text) < 80 and not _REFUSAL.search(text)
    for match in WORD.finditer(text, start):
        word, (first, last) = match[0], match.span()
        if word.lower() in FILLER or len(word) < 2 or text[first - 1 : first] == "'":
            continue
        follows = bool(runs) and runs[-1].end + 1 == first
        opens = first == start or _OPENS.match(text, first)
        by_capital = is_capitalised(word) and (
            not opens or _is_telling(word) or _WAS.match(text, last)
        )
        is_placed = first == start or follows or _STATED.match(text, first)
        is_name = not is_ordinary(word) or (is_proper(word) and is_known_name(word))
        by_place = is_placed and (
            is_name or ((is_short or _ENDS.match(text, last)) and not is_state(word))
        )
        is_next = not runs or text[first - 2 : first] == ", "
        by_default = is_willing and is_next and _is_last(text, match)
        if by_capital or by_place or by_default or _NAMED.match(text, first):
            runs.append(Span(runs.pop().start if follows else first, last, Kind.SECRET, ASKED))
    labels = (Span(start, end, slot.kind, 0) for start, end, slot in scan.labels if slot.kind)
    yield from (span[:2] for span in outside(runs, labels))


def _is_telling(word: str) -> bool:
    return word.lower() not in FILLER and (not is_ordinary(word) or is_proper(word))


def _is_last(text: str, word: regex.Match[str]) -> bool:
    """Does the word end its clause, with a meaning of its own and no article before it?"""
    if is_state(word[0]) or word[0].lower() in _NO_ANSWER or _ARTICLE.match(text, word.start()):
        return False
    return bool(_ENDS.match(text, word.end()))
