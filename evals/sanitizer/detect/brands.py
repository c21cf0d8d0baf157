"""Tells a brand or a venue that is named after a person from the person."""

import regex

_ARTICLE = regex.compile(
    r"(?i)(?<=\b(?:the|an?|some|any|these|those|my|your|our|new|pair of|brand(?: is|:)?|made by) )"
)
_HOUSEHOLD = regex.compile(
    r"(?i)'s?\b| (?:family|household|residence|account|booking|reservation|party|file|case|order"
    r"|wedding|who|that|you|i)\b"
)
_GOODS = (
    r"(?:t-?)?shirt|jean|jacket|boot|shoe|sneaker|trainer|dress|coat|suit|sweater|hoodie|polo|pant"
    r"|trouser|(?:hand)?bag|purse|wallet|watch|belt|hat|scarf|sunglasses|perfume|cologne|lipstick"
    r"|chair|sofa|mattress|vacuum|mower|tractor|whiske?y|coffee|collection|brand|product|item|store"
    r"|outlet|hotel|inn|resort|restaurant|cafe|grill|airport|hospital|university|museum|theat(?:er|re)"
    r"|stadium|plan|card|gift card"
)
_BEFORE_GOODS = regex.compile(rf"(?i) (?:{_GOODS})(?:e?s)?\b(?! (?:me|the|my|is my)\b)")
ASKS_BRAND = regex.compile(
    r"(?i)\b(?:brand|designer|(?:which|what) (?:product|item|hotel|restaurant))"
)


def is_brand(text: str, start: int, end: int) -> bool:
    """A person takes no article, and does not stand before a word for goods or a venue."""
    if _HOUSEHOLD.match(text, end):
        return False
    return bool(_ARTICLE.match(text, start) or _BEFORE_GOODS.match(text, end))
