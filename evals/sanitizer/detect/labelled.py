"""Values that a label in the same text names: "my PIN is 4471", "order #A1093", "token=..."."""

from collections.abc import Iterator, Sequence

import regex

from evals.sanitizer.detect.facts import HIDDEN
from evals.sanitizer.detect.slots import Label, Shape
from evals.sanitizer.detect.values import PATTERNS, find_values, fits, is_state
from evals.sanitizer.detect.words import FILLER, is_capitalised
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.spans import ASKED, LABELLED

_SAYS = r"is|was|are|were|'s|be|to|as|es|ist|est|é|è|は|是|为|는"
_LINK = regex.compile(
    r"(?:\ (?:for|on|of|to)\ (?:my|the|this|that|your|his|her)"
    r"(?:\ [a-z-]{1,15}){1,2}?(?=\ is\b|:))?"
    r"(?P<sign>[\"'*\\\ ]{0,4}(?:[:=]>?|>|\ [-–]\ |\#)[*\s]{0,8})?"
    rf"(?:\ {{0,3}}(?:(?P<says>{_SAYS})|might|may|should|would|will|has|been|now|set|reset|changed"
    r"|which|just|either|actually|still|probably|maybe|definitely|it|i\ think|on|at|called|named)"
    r"(?![a-z0-9])){0,5}(?P<sign>\ ?[:=])?[\ ,\#(*]{0,4}(?P<quote>[\"'`“‘「])?",
    regex.IGNORECASE,
)
_QUOTED = regex.compile(r"[^\n\"'`”’」\\]{1,200}(?=\\?[\"'`”’」])")
_ANOTHER = regex.compile(r"(?i)[*\"']{0,2}(?:,? (?:or|and|not)(?: maybe)? |, ?)[#*\"']{0,2}")
_PHRASE = regex.compile(
    r"(?i)[\p{L}0-9]{1,30}(?:[ -](?!(?:and|but|so|or|if|i|please|thanks)\b)[\p{L}0-9]{1,30}){0,23}"
)
_IS_MY = regex.compile(
    r"(?i)(?<=(\S{3,80}),? (?:is|was|that's|thats|as|(?:might|may|could|should) be)"
    r" (?:my|the) (?:\w{1,10} )?)"
)
_CLAUSE_END = regex.compile(rf"(?i)[.!?](?:\s(?!it'?s|it is)|$)|\n\n|{HIDDEN}|$")
_IDENTIFIER = regex.compile(r"(?i)(?:number|id|#|code|reference)s?$")
_AND_PASSWORD = regex.compile(rf" / ([^\s{HIDDEN}]{{4,80}})(?<![.,])")
_GOES_ON = regex.compile(r"[(\[_']|\.\w")  # As code or a contraction does.
_PASSWORD_LIKE = regex.compile(
    r"(?<!\S)(?=\S{0,40}[0-9])(?!order|case|ticket)"
    r"[A-Za-z0-9]{2,30}+[!#$%^&*]\w[\w!#$%^&*]{1,30}+(?![^\s,.])"
)
_REACH = 60


def link_after(text: str, label: Label) -> regex.Match[str]:
    """What stands between a label and its value, which may be nothing."""
    return next(_LINK.finditer(text, label.end))


def find_labelled(
    text: str, plain: str, labels: Sequence[Label]
) -> Iterator[tuple[int, int, Kind | None, float]]:
    """`plain` is the text without its facts. A kind of None marks a fact that a label names."""
    done = 0
    for index, label in enumerate(labels):
        start, end, (kind, shape, _) = label
        if start < done or (shape not in PATTERNS and shape is not Shape.WORDS):
            continue
        link = link_after(text, label)
        # After "order" or "PIN" may come a date or an amount. After "order:" comes the value.
        is_plain = kind and shape in (Shape.CODE, Shape.DIGITS) and not link["sign"]
        source = plain if is_plain else text
        found = list(_adjacent(shape, source, link, is_fact=kind is None))
        yield from ((*each, kind, LABELLED) for each in found if _can_be(kind, text[slice(*each)]))
        if found and shape is Shape.TOKEN:
            done = found[0][1]
        if found and kind is Kind.USERNAME and (pair := _AND_PASSWORD.match(text, found[0][1])):
            yield *pair.span(1), Kind.SECRET, ASKED
        if shape is Shape.TOKEN and kind is Kind.SECRET:
            nearby = _PASSWORD_LIKE.finditer(text, max(start - _REACH, 0), end + _REACH)
            yield from ((*match.span(), kind, ASKED) for match in nearby)
        if found or kind is None or shape is Shape.WORDS:
            continue
        source = text if shape is Shape.DATE else plain
        if before := _IS_MY.match(source, start):
            found = list(find_values(shape, source, *before.span(1)))
        elif shape is not Shape.EXPIRY and (
            shape is not Shape.CODE or _IDENTIFIER.search(text, start, end)
        ):
            following = labels[index + 1].start if index + 1 < len(labels) else len(text)
            limit = min(end + _REACH, following)
            limit = next(_CLAUSE_END.finditer(text, end, limit)).start()
            found = list(find_values(shape, source, end, limit))
        for first, last in found:
            if (
                _stands_out(shape, text[first:last])
                and _can_be(kind, text[first:last])
                and (shape is not Shape.TOKEN or not text[first - 1].isalnum())
            ):
                yield first, last, kind, ASKED


def _adjacent(
    shape: Shape, text: str, link: regex.Match[str], *, is_fact: bool
) -> Iterator[tuple[int, int]]:
    start, stated = link.end(), bool(link["sign"] or link["says"])
    if shape in (Shape.TOKEN, Shape.WORDS):
        if link["quote"] and link[0] != link["quote"] and (quoted := _QUOTED.match(text, start)):
            if fits(shape, quoted[0]) or not is_state(quoted[0]):
                yield quoted.span()
            return
        token = PATTERNS[Shape.TOKEN].match(text, start)
        if shape is Shape.TOKEN and token and fits(shape, token[0]):
            if stated or (link[0].isspace() and _stands_out(shape, token[0])):
                yield token.span()
            return
        phrase = _PHRASE.match(text, start)
        if not (stated and phrase) or _GOES_ON.match(text, phrase.end()):
            return
        if _is_secret(shape, phrase[0].split(), (link["says"] or "").lower()):
            yield phrase.span()
        return
    while (match := PATTERNS[shape].match(text, start)) and fits(shape, match[0]):
        if is_fact and " " in match[0]:
            break
        yield match.span()
        if not (another := _ANOTHER.match(text, match.end())):
            break
        start = another.end()


def _is_secret(shape: Shape, words: list[str], says: str) -> bool:
    """Are the plain words after a label the secret itself, and not a remark about it?"""
    has_filler = any(word.lower() in FILLER for word in words)
    if shape is Shape.WORDS:
        is_phrase = len(words) > 11 or (len(words) > 2 and not has_filler)
        return is_phrase or not is_state(words[0]) or any(map(is_capitalised, words[:3]))
    if says in ("to", "be", "as", "are", "were"):
        return False
    if has_filler:
        return words[0].lower() in ("my", "i") and len(words) < 7 and words[-1].isdigit()
    return len(words) > 3 or not any(map(is_state, words))


def _can_be(kind: Kind | None, value: str) -> bool:
    """A card goes by its last four digits, its expiry, or most of its number."""
    return kind is not Kind.CARD or len(value) == 4 or len(value) > 7 or "/" in value


def _stands_out(shape: Shape, value: str) -> bool:
    """Is the value unlikely to be anything else, although its label is not right beside it?"""
    if shape is Shape.TOKEN:
        return len(value) > 4 and bool(regex.search(r"\p{L}[0-9]|[0-9][\p{L}!]|[0-9]{4}", value))
    if shape is Shape.DATE:
        return len(value) > 5 and bool(regex.search("19[0-9]{2}|20[01][0-9]|[/.-][0-9]{2}$", value))
    return len(value) > 3 and not regex.fullmatch("20[0-9]{2}", value)
