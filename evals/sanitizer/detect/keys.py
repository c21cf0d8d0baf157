"""JSON values that their key names, such as the one under "last_name"."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

import regex

from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.slots import PEOPLE, Shape, Slot, find_labels
from evals.sanitizer.detect.values import is_state
from evals.sanitizer.detect.words import is_ordinary
from evals.sanitizer.fields import Field
from evals.sanitizer.placeholders import Kind

_FACT = Slot(None, Shape.CODE, "")
_NAME = Slot(Kind.PERSON, Shape.NAME, "")
_SOMEONE = Slot(Kind.PERSON, Shape.TOKEN, "")  # A name, an identifier or a remark.
_PLACE = Slot(Kind.ADDRESS, Shape.ADDRESS, "")

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}]+|[0-9]+")
_PERSON_KEY = re.compile(
    rf"(?:.* )?(?:{PEOPLE}|profile|billing|shipping|people|(?:signed|created) by)s?"
    r"(?: info| details)?"
)
_FACT_KEY = re.compile(
    r"(?!.*(?:birth|expir|born))(?:.* )?(?:at|date|time|ts|created|updated|ms|seconds|duration"
    r"|latency|count|size|bytes|tokens|cents|cost|fee|quantity|score|points|miles|limit|release"
    r"|revision|sha|city|country|region|destination|origin|airport|station|brand|category"
    r"|(?:hotel|restaurant|product|movie|song|album|event|place|property|item|plan|model|tool"
    r"|function|store|venue|attraction) name)|number of .*"
)
_PLACE_KEY = re.compile(
    r"(?:.* )?(?:lat|latitude|lng|lon|longitude|house number|street (?:name|number|[12]))"
)
_IN_ADDRESS = re.compile(r"line ?[123]?|city|town|locality|unit|apt|apartment|building|house.*")
_IN_NAME = ("first", "last", "given", "family", "middle", "full")
_GENERIC = re.compile(
    r"ids?|number|no|value|code|text|raw|formatted|primary|home|work|old|new|year|month|day"
)
_NAMES_THE_VALUE = ("name", "key", "field", "label", "type", "slot", "question")
_SUFFIX = re.compile(r"(?<!last) (?:[0-9]|hash|value|list)$")
_EMPTY = ("n/a", "none", "null", "unknown")


def slots_of(fields: Sequence[Field]) -> Iterator[Slot | None]:
    """For each field, what its key says that it holds."""
    personal = {
        field.record
        for field in fields
        if field.key
        and (slot := _slot(field.key, ""))
        and slot.kind in (Kind.EMAIL, Kind.BIRTH_DATE)
    }
    named: dict[int, str] = {}  # As in {"field": "pin", "value": "4471"}.
    for field in fields:
        key = field.key.lower()
        if key in _NAMES_THE_VALUE:
            named[field.record] = field.text
        if key == "name" and field.record in personal:
            yield _NAME
        elif key in ("value", "answer") and field.record in named:
            yield _slot(named[field.record], "") or _slot(field.key, field.parent)
        else:
            yield _slot(field.key, field.parent) if key else None


def _slot(key: str, parent: str) -> Slot | None:
    return _slot_of_ends(key[-80:], parent[-80:])


@lru_cache(maxsize=4096)
def _slot_of_ends(key: str, parent: str) -> Slot | None:
    key, parent = (" ".join(_WORD.findall(each)).lower() for each in (key, parent))
    if _PLACE_KEY.fullmatch(key) or ("addr" in parent and _IN_ADDRESS.fullmatch(key)):
        return _PLACE
    if key == "name":
        return _NAME if _PERSON_KEY.fullmatch(parent) else None
    if key in _IN_NAME and parent.endswith("name"):
        return _NAME
    if _FACT_KEY.fullmatch(key):
        return _FACT
    if slot := _last_label("secret" if key in ("authorization", "pass", "signature") else key):
        return slot
    if _GENERIC.fullmatch(key):
        return _last_label(f"{parent.removesuffix('s')} {key}") or _last_label(parent)
    return _SOMEONE if _PERSON_KEY.fullmatch(key) else None


def _last_label(words: str) -> Slot | None:
    words = _SUFFIX.sub("", words)
    labels = find_labels(words)
    return labels[-1].slot if labels and labels[-1].end == len(words) else None


def kind_under(slot: Slot, value: str) -> Kind | None:
    """The kind of a whole value, unless it is plainly not what its key suggests."""
    if not any(map(str.isalnum, value)) or value.lower() in _EMPTY:
        return None
    words = value.split()
    has_digit = any(map(str.isdigit, value))
    if slot is _SOMEONE and len(words) == 1 and has_digit:
        return Kind.ACCOUNT if len(value) > 3 and HIDDEN not in value else None
    if slot.kind is Kind.USERNAME and 1 < len(words) < 5 and not has_digit:
        return Kind.PERSON
    match slot.shape:
        case _ if slot is _SOMEONE:
            fits = len(words) < 5 and not has_digit and not _is_plain(value)
        case Shape.NAME:
            fits = len(words) < 8
        case Shape.ADDRESS:
            fits = len(words) < 30
        case Shape.TOKEN | Shape.WORDS:
            fits = slot.kind is Kind.SECRET or not is_state(value)
        case Shape.CODE:
            is_remark = len(words) > 1 and any(
                len(w) > 2 and is_ordinary(w) for w in words if w.isalpha()
            )
            is_code = has_digit or (len(words) == 1 and not _is_plain(value))
            fits = is_code and len(value) > 2 and not is_remark and HIDDEN not in value
        case Shape.EXPIRY:
            fits = bool(re.fullmatch(r"[0-9]{1,2} ?/ ?[0-9]{2,4}", value))
        case Shape.OWN:
            fits = False
        case _:
            fits = has_digit and len(words) < 7
    return slot.kind if fits else None


def _is_plain(value: str) -> bool:
    return all(map(is_ordinary, _WORD.findall(value)))
