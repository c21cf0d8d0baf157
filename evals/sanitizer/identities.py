"""Decides which spellings are one value, and which mentions are one person or one address."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from datetime import UTC, datetime
from typing import NamedTuple

import phonenumbers
import regex
from dateutil import parser

from evals.sanitizer.detect.shapes import DIGIT_WORDS, SPOKEN
from evals.sanitizer.phrases import fold, tokens
from evals.sanitizer.placeholders import Kind

_DIGITS = {word: str(digit) for digit, word in enumerate(DIGIT_WORDS)}
_SAID = {"at": "@", "dot": ".", "underscore": "_", "dash": "-", "hyphen": "-", "plus": "+"}
_SHORT = {"street": "st", "avenue": "ave", "road": "rd", "lane": "ln", "drive": "dr"} | {
    "boulevard": "blvd",
    "apartment": "apt",
    "suite": "ste",
}
_TITLE = regex.compile(r"(?i)(?<=\b(?:(mr|mister|herr)|(mrs|ms|miss|frau))\.? )")
_MOST_NAMESAKES = 50
_NO_DATE = datetime(4, 1, 1, tzinfo=UTC)  # Fills in missing parts, where today would vary.


class Mention(NamedTuple):
    kind: Kind
    value: str
    title: int = 0  # 1 for a man's, 2 for a woman's.


def title_before(text: str, start: int) -> int:
    match = _TITLE.match(text, start)
    return (match and match.lastindex) or 0


def identify(mentions: Iterable[Mention]) -> dict[Mention, Hashable]:
    """Mentions of the same thing get equal identities."""
    distinct = list(dict.fromkeys(mentions))
    identities: dict[Mention, Hashable] = {each: _spelling(each) for each in distinct}
    cards = defaultdict(set)
    for each in distinct:
        if each.kind is Kind.CARD and len(number := fold(each.value)) > 11 and number.isdigit():
            cards[number[-4:]].add(number)
    for each in distinct:
        if each.kind is Kind.CARD and len(whole := cards[fold(each.value).lstrip("x")]) == 1:
            identities[each] = min(whole)
    for kind in (Kind.PERSON, Kind.ADDRESS):
        identities |= _by_parts([each for each in distinct if each.kind is kind])
    return identities


def _by_parts(mentions: list[Mention]) -> dict[Mention, Hashable]:
    """A short form joins the one fuller form that has all its parts. With two, it stands alone."""
    parts = {each: _parts(each) for each in mentions}
    titles = defaultdict(set)
    for each in mentions:
        if each.title:
            titles[parts[each]].add(each.title)
    holders: dict[str, dict[frozenset[str], None]] = defaultdict(dict)
    identities: dict[Mention, Hashable] = {}
    for each in sorted(mentions, key=lambda each: (-len(parts[each]), -len(each.value))):
        own = parts[each]
        namesakes = min(
            (holders[part] for part in own if not _is_initial(part)), key=len, default={}
        )
        fuller = (
            [full for full in namesakes if _covers(full, own)]
            if len(namesakes) < _MOST_NAMESAKES
            else []
        )
        if len(titles[own]) > 1:  # Mr and Mrs Okafor.
            identities[each] = each.kind, own, each.title
        elif len(fuller) == 1 and (each.kind is Kind.PERSON or len(own) > 1):
            identities[each] = each.kind, fuller[0]
        else:
            identities[each] = each.kind, own
            for part in own if not fuller else ():
                holders[part][own] = None
    return identities


def _parts(mention: Mention) -> frozenset[str]:
    words = [word for _, _, word in tokens(mention.value)]
    if mention.kind is Kind.ADDRESS:
        return frozenset(_SHORT.get(word, word) + " " for word in words)
    return frozenset(["".join(words)] if all(map(_is_initial, words)) else words)


def _is_initial(part: str) -> bool:
    return len(part) == 1 and part.isascii()


def _covers(full: frozenset[str], short: frozenset[str]) -> bool:
    initials = {part[:1] for part in full - short}
    return all(part in full or (_is_initial(part) and part in initials) for part in short)


def _spelling(mention: Mention) -> str:
    value = mention.value
    if re.fullmatch(SPOKEN, value, re.IGNORECASE):
        said = re.findall(r"(double |triple )?(\w+)", value.lower())
        value = "".join(
            _DIGITS.get(word, "0") * {"": 1, "double ": 2, "triple ": 3}[times]
            for times, word in said
        )
    match mention.kind:
        case Kind.PHONE:
            return phone(value)
        case Kind.BIRTH_DATE:
            return birth_date(value)
        case Kind.EMAIL:
            return "".join(
                _SAID.get(word, word) for word in re.split(r"[\s()\[\]{}<>]+", value.lower())
            )
        case Kind.IP | Kind.HOST | Kind.USERNAME:
            return value.lower().lstrip("@")
        case Kind.SECRET if not value.replace(" ", "").replace("-", "").isdigit():
            return value.lower() if value.isalpha() else value
        case _:
            return fold(value)


def phone(value: str) -> str:
    """The number as it is dialled within its country, without the trunk prefix."""
    digits = fold(value)
    if value.lstrip("(").startswith(("+", "00")):
        try:
            return str(phonenumbers.parse(f"+{digits.lstrip('0')}").national_number)
        except phonenumbers.NumberParseException:
            return digits
    return digits[1:] if re.fullmatch("1[2-9][0-9]{2}[2-9][0-9]{6}", digits) else digits.lstrip("0")


def birth_date(value: str) -> str:
    try:
        return parser.parse(value, default=_NO_DATE, ignoretz=True).date().isoformat()
    except (ValueError, OverflowError):
        return fold(value)
