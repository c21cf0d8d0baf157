"""What a value of each shape looks like, once a label or a question has promised one."""

from collections.abc import Iterator

import regex

from evals.sanitizer.detect.facts import DATE, HIDDEN, MONTH
from evals.sanitizer.detect.shapes import DIGIT_WORDS, SPOKEN
from evals.sanitizer.detect.slots import Shape
from evals.sanitizer.detect.words import FILLER, is_ordinary, is_proper, listed

_START = r"(?<![0-9A-Za-z]|[0-9][.,:/-])"
_END = r"(?![0-9A-Za-z@]|[.,:/-][0-9])"
_NTH = r"(?:(?:twenty|thirty)[ -])?(?:first|second|third|[a-z]{3,9}th)\b"
_SAID_YEAR = (
    r"(?:(?:19|20)[0-9]{2}|(?:nineteen|twenty|two thousand)"
    r"(?:[ -](?:and|oh|ten|eleven|twelve|[a-z]{3,5}(?:teen|ty)"
    rf"|{'|'.join(DIGIT_WORDS)})\b){{0,3}})"
)
_PATTERNS = {
    Shape.CODE: (
        rf"(?<![0-9A-Za-z])(?:{SPOKEN}"
        rf"|(?:(?-i:[A-Z]{{1,4}}) )?[0-9]{{1,6}}(?: [0-9]{{1,7}}){{1,18}}"
        rf"(?-i: [A-D]\b)?{_END}|[A-Z0-9]{{1,80}}+(?:(?:[_-]"
        rf"|[./](?=[0-9]))[A-Z0-9]{{1,80}}+){{0,9}}+)"
    ),
    Shape.DIGITS: rf"{SPOKEN}|(?:{_START}|(?<=pin))[0-9](?:[ -]?[0-9]){{2,7}}{_END}#?",
    Shape.PHONE: rf"{SPOKEN}|(?<![0-9])[+(]{{0,2}}[0-9](?:[ .()/–-]{{0,3}}[0-9]){{5,15}}(?![0-9])",
    Shape.DATE: (
        rf"\b(?:(?:the )?{_NTH} (?:of )?{MONTH}|{MONTH} (?:the )?{_NTH})(?:,? {_SAID_YEAR})?"
        rf"|\b{MONTH} [0-9]{{1,2}},? [0-9]{{2}}{_END}"
        rf"|{DATE}(?:,? {_SAID_YEAR})?|{_START}(?:[0-9]{{1,2}} [0-9]{{1,2}} [0-9]{{2,4}}"
        rf"|[0-9]{{8}}|[0-9]{{6}}"
        rf"|[0-9]{{1,2}}(?:\.| de)? \p{{L}}{{3,10}} (?:de )?[0-9]{{4}}|[0-9]{{1,2}}/[0-9]{{1,2}}"
        rf"|(?:19|20)[0-9]{{2}}){_END}"
    ),
    Shape.EXPIRY: rf"{_START}(?:0[1-9]|1[0-2]) ?/ ?(?:20)?[2-4][0-9]{_END}",
    Shape.POSTCODE: (
        rf"{_START}(?:[A-Z]{{1,2}}[0-9][A-Z0-9]? ?[0-9][A-Z]{{2}}|[A-Z][0-9][A-Z] ?[0-9][A-Z][0-9]"
        r"|[A-Z][0-9]{2} ?[A-Z0-9]{4}|[0-9]{4} ?(?-i:[A-Z]{2})|[0-9]{2,5}[ -][0-9]{2,4}"
        rf"|[0-9]{{3,7}}){_END}"
    ),
    Shape.TOKEN: (
        rf"[^\s\"'`“”‘(\[{HIDDEN},;:=?](?:(?!</|&\w{{1,30}}="
        rf"|;\w{{1,30}}=)[^\s\"`“”{HIDDEN}]){{2,4000}}"
        r"(?<![.,;:?')\]}])"
    ),
}
PATTERNS = {shape: regex.compile(each, regex.IGNORECASE) for shape, each in _PATTERNS.items()}
_NO_CODE = regex.compile(
    r"(?i)[1-9][0-9]?0{2,}|(?:[0-9]{1,2}(?:st|nd|rd|th)?[-/]?){1,2}(?<![0-9])|[0-9]{1,3}-[a-z]+"
)
# A reference to a value, as code writes it, or a value that is already masked.
_NOT_LITERAL = regex.compile(
    r"[$%{<]+[A-Za-z_{]+[}>%]*|[*x•.#_-]+|(?i:your|my)[_-][A-Za-z_-]+|https?://.*"
    r"|[A-Za-z_.]+[(\[].*|(?:os|process|self|settings|config|env|request|req|user)\.[\w.]+"
)
_STATES = listed(
    """wrong incorrect invalid correct valid weak strong long short blank null none true false bad
    different new old secure safe ready gone lost stolen reset sent unknown easy simple mandatory
    optional case sensitive string str private available unavailable active inactive broken
    free busy"""
)


def is_state(word: str) -> bool:
    """Does the word describe a value ("expired", "wrong") instead of being one?"""
    word = word.lower()
    inflected = word.endswith(("ed", "ing", "ly")) and is_ordinary(word) and not is_proper(word)
    return inflected or word in _STATES or word in FILLER


def fits(shape: Shape, value: str) -> bool:
    """Can the text, which has the shape's pattern, be such a value and not a plain word?"""
    if shape is Shape.CODE:
        if any(map(str.isdigit, value)):
            return len(value) > 3 and not _NO_CODE.fullmatch(value)
        is_word = is_ordinary(value) or is_proper(value)
        return " " in value or (len(value) > 4 and value.isupper() and not is_word)
    if shape is Shape.TOKEN:
        core = value.strip("!*")
        words = regex.split("['/-]", core)
        is_words = all(word.isalpha() and is_ordinary(word) for word in words)
        return len(core) > 2 and not is_words and not _NOT_LITERAL.fullmatch(value)
    return True


def find_values(shape: Shape, text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The values that start between the two positions."""
    for match in PATTERNS[shape].finditer(text, start, end + 80):
        if match.start() >= end:
            break
        if fits(shape, match[0]):
            yield match.span()
