"""JSON values that their key names, such as the one under "last_name"."""

from functools import lru_cache

import regex

from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.slots import PEOPLE, Shape, Slot, find_labels
from evals.sanitizer.detect.values import is_state
from evals.sanitizer.detect.words import is_ordinary
from evals.sanitizer.placeholders import Kind

FACT = Slot(None, Shape.CODE, "")
_NAME = Slot(Kind.PERSON, Shape.NAME, "")
_PLACE = Slot(Kind.ADDRESS, Shape.ADDRESS, "")
_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|[0-9]+")
_PERSON = regex.compile(
    rf"(?:.* )?(?:{PEOPLE}|profile|billing|shipping|people|(?:signed|created) by)s?(?: info| details)?"
)
_FACT = regex.compile(
    r"(?:.* )?(?:at|date|time|ts|created|updated|expires|ms|seconds|duration|latency|count|size|bytes"
    r"|tokens|cents|cost|fee|quantity|score|points|miles|limit|release|revision|sha|city|country"
    r"|region|destination|origin|airport|station|brand|category|(?:hotel|restaurant|product|movie|song"
    r"|album|event|place|property|item|plan|model|tool|function|store|venue|attraction) name)|number of .*"
)
_GENERIC = regex.compile(
    r"ids?|number|no|value|code|text|raw|formatted|primary|home|work|old|new|year|month|day"
)
_PART_OF_ADDRESS = regex.compile(
    r"line ?[123]?|city|town|locality|unit|apt|apartment|building|house.*"
)
_ALWAYS_ADDRESS = regex.compile(
    r"(?:.* )?(?:lat|latitude|lng|lon|longitude|house number|street (?:name|number|[12]))"
)


@lru_cache(maxsize=4096)
def slot_of(key: str, parent: str) -> Slot | None:
    """What the value under the key is, if the key says so alone or with the key above it."""
    key, parent = (" ".join(_WORD.findall(each[-80:])).lower() for each in (key, parent))
    if _ALWAYS_ADDRESS.fullmatch(key) or ("addr" in parent and _PART_OF_ADDRESS.fullmatch(key)):
        return _PLACE
    if key == "name":
        return _NAME if _PERSON.fullmatch(parent) else None
    if key in ("first", "last", "given", "family", "middle", "full") and parent.endswith("name"):
        return _NAME
    if key in ("authorization", "pass", "signature"):
        key = "secret"
    if _FACT.fullmatch(key) and not regex.search("birth|expir", key):
        return FACT
    if slot := _last_label(key):
        return slot
    if _GENERIC.fullmatch(key):
        return _last_label(f"{parent.removesuffix('s')} {key}") or _last_label(parent)
    if _PERSON.fullmatch(key):
        return Slot(Kind.PERSON, Shape.TOKEN, "")
    return None


def _last_label(words: str) -> Slot | None:
    words = (
        regex.sub(r" (?:[0-9]|hash|value|list)$", "", words)
        if not words.endswith("last 4")
        else words
    )
    labels = find_labels(words)
    return labels[-1].slot if labels and labels[-1].end == len(words) else None


def kind_under(slot: Slot, value: str) -> Kind | None:
    """The kind of a whole value, unless it is plainly not what its key suggests."""
    words = value.split()
    if not any(map(str.isalnum, value)) or value.lower() in ("n/a", "none", "null", "unknown"):
        return None
    has_digit = any(map(str.isdigit, value))
    match slot.shape:
        case Shape.TOKEN if slot.kind is Kind.PERSON:
            # A key such as "customer" can hold a name, an identifier or a remark.
            if len(words) == 1 and (has_digit or "_" in value):
                return (
                    Kind.ACCOUNT
                    if len(value) > 3 and not is_ordinary(regex.split("[_-]", value)[-1] or "a")
                    else None
                )
            fits = len(words) < 5 and not has_digit and not all(map(is_ordinary, words))
        case Shape.NAME:
            fits = len(words) < 8
        case Shape.ADDRESS:
            fits = len(words) < 30
        case Shape.TOKEN | Shape.WORDS:
            fits = slot.kind is Kind.SECRET or not is_state(value)
        case Shape.CODE if HIDDEN in value or len(value) < 3:
            fits = False
        case Shape.CODE:
            fits = (
                has_digit
                and len(words) < 7
                and not any(len(w) > 2 and is_ordinary(w) and w.isalpha() for w in words)
            ) or (len(words) == 1 and not all(map(is_ordinary, regex.split("[_-]", value))))
        case Shape.EXPIRY:
            fits = bool(regex.fullmatch(r"[0-9]{1,2} ?/ ?[0-9]{2,4}", value))
        case Shape.OWN:
            fits = False
        case _:
            fits = has_digit and len(words) < 7
    return slot.kind if fits else None
