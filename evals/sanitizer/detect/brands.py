"""Tells a brand or a venue that is named after a person from the person."""

import regex

from evals.sanitizer.detect.gazetteer import is_given_name, is_known_name

_INTRODUCED = regex.compile(
    r"(?i)(?<=\b(?:the|an?|some|any|these|those|my|your|our|new|pair of|brand(?: is|:)?|made by"
    r"|(?:for|to) (?:contacting|choosing|calling|using|shopping (?:at|with))|welcome to) )"
)
_HOUSEHOLD = regex.compile(
    r"(?i) (?:family|household|residence|account|booking|reservation|party|file|case|order"
    r"|wedding|who|that|you|i)\b"
)
_GOODS = (
    r"(?:(?:t-?)?shirt|jeans|jacket|boot|shoe|sneaker|trainer|dress|coat|sweater|hoodie|polo|pants"
    r"|trousers|(?:hand)?bag|purse|belt|hat|scarf|sunglasses|perfume|cologne|lipstick|chair|sofa"
    r"|mattress|vacuum|mower|tractor|whiske?y|collection|brand|product|outlet)(?:e?s)?|watch|suit"
)
_VENUES = (
    r"hotel|inn|resort|restaurant|cafe|grill|bistro|airport|station|hospital|clinic|university"
    r"|museum|theat(?:er|re)|stadium|arena|cent(?:er|re)|apartments|venue|club|store|inc|ltd|llc"
)
_THING = regex.compile(
    rf"(?i)(?: |(?<= (?:{_VENUES}|{_GOODS})))(?:(?:{_GOODS}|{_VENUES})\b|(?<! ))"
)
_INDEFINITE = regex.compile(r"(?i)(?<=\b(?:an?|any) )")
_GOODS_SOON = regex.compile(rf"(?i)(?: \w{{1,20}}){{0,2}}? (?:{_GOODS}|{_VENUES})\b")
ASKS_BRAND = regex.compile(
    r"(?i)\b(?:which|what) (?:brand|designer|product|item|hotel|restaurant|venue)|\bthe brand\b"
)


def is_brand(text: str, start: int, end: int) -> bool:
    """A person takes no article, and does not stand before a word for goods or a venue."""
    if _HOUSEHOLD.match(text, end):
        return False
    first, *rest = text[start:end].split()
    is_full_name = bool(rest) and is_given_name(first) and is_known_name(rest[-1])
    if is_full_name and _INDEFINITE.match(text, start):  # "Is there a Maria Lopez?"
        return bool(_GOODS_SOON.match(text, end))
    return bool(_INTRODUCED.match(text, start)) or names_a_thing(text, end)


def names_a_thing(text: str, end: int) -> bool:
    return bool(_THING.match(text, end))
