"""Street addresses: find a part that only an address has, then take in the parts around it."""

from collections.abc import Iterator, Sequence

import regex

from evals.sanitizer.detect.gazetteer import is_known_name
from evals.sanitizer.detect.streets import (
    COMPOUND,
    FOREIGN_STREETS,
    LIKELY_STREETS,
    MAYBE_STREETS,
    NOT_STREETS,
    STREETS,
    UNITS,
)
from evals.sanitizer.detect.words import (
    CALENDAR,
    FILLER,
    PARTICLES,
    is_capitalised,
    is_ordinary,
    is_proper,
    listed,
)

_SHORT = STREETS | FOREIGN_STREETS | UNITS | listed("dr pl sq no mt ft col")
_ALSO_ENGLISH = listed("via u gate avenue av boulevard plaza place")  # Foreign words for a street.
_ALSO_STATES = listed("ok ca la hi id")
_TOKEN = regex.compile(
    r"(?i:p\.? ?o\.? ?box|postbox|postfach)|#?[\p{L}\p{M}0-9°]++(?:['/-][\p{L}\p{M}0-9]++){0,4}"
)
_GAP = regex.compile(r"\.?[ ,>\t\r\n]{1,12}|\.| ?[-–] ")
_POSTCODE = regex.compile(
    r"\b(?:(?i:[A-Z]{1,2}[0-9][A-Z0-9]? [0-9](?!st|nd|rd|th|[gt]b|hr|ft|lb|hz)[ABD-HJLNP-UW-Z]{2})"
    r"|[A-Z][0-9][A-Z] [0-9][A-Z][0-9]"
    r"|(?<=[a-z],? )[A-Z]{2} [0-9]{5}(?:-[0-9]{4})?(?<!(?:NO|PO|(?i:item|product|error|event|part"
    r"|job|process) ID) [0-9]{5})"
    r"|(?i:[adf]po a[aep]) [0-9]{5})\b"
)
_UNSPACED = regex.compile(
    r"〒 ?[0-9]{3}-?[0-9]{4}"
    r"|\p{Han}{1,8}[都道府県省市区區町村][\p{Han}\p{Katakana}ヶの]{1,20} ?[0-9]{1,4}"
    r"(?:丁目|番地?|[号號]|-[0-9])(?:[0-9-]|丁目|番地?|[号號室楼樓栋]|单元){0,20}"
    r"|(?:\p{Hangul}{1,8}[시도구군] ){1,3}\p{Hangul}{1,10}[0-9]{0,3}[로길동] ?[0-9][0-9-]{0,8}"
    r"(?:,? [0-9]{1,4}[동호층]){0,3}"
)
_BLOCK = regex.compile(r"[1-9]-[0-9]{1,2}-[0-9]{1,2}")  # Japan numbers districts, blocks and lots.
_DIGIT_CODE = regex.compile(r"[0-9]{3,6}(?:-[0-9]{3,4})?")
_CORNER = regex.compile(r"(?i)\b(?:corner|intersection)(?= of )")
_LONGEST = 20  # In words and numbers.


def find_addresses(plain: str, cues: Sequence[int]) -> Iterator[tuple[int, int]]:
    """`cues` are the positions at which a label or a question has promised an address."""
    yield from (match.span() for match in _UNSPACED.finditer(plain))
    parts = _Parts(plain)
    postcodes = {match.start(): match.end() for match in _POSTCODE.finditer(plain)}
    corners = {match.start() for match in _CORNER.finditer(plain)}
    promised = set(cues)
    done = 0
    for index, start in enumerate(parts.starts):
        if index < done:
            continue
        core = parts.corner(index) if start in corners else None
        core = core or parts.street(index) or parts.unit(index)
        if not core and start in postcodes:
            core = parts.reach_back(index), index + 1
        if not core and start in promised:
            core = parts.promised(index)
        if core:
            first, last = parts.with_numbers(core[0]), parts.reach_on(core[1])
            yield parts.starts[first], parts.ends[last]
            done = last + 1


class _Parts:
    """A text's words and numbers. A method that finds an address gives its first and last part."""

    def __init__(self, text: str) -> None:
        matches = list(_TOKEN.finditer(text))
        self.starts = [match.start() for match in matches]
        self.ends = [match.end() for match in matches]
        # Empty parts at the end keep every look ahead, and one look back, within the lists.
        padding = [""] * (_LONGEST + 4)
        self.words = [match[0] for match in matches] + padding
        self.lower = [word.lower() for word in self.words]
        self.gaps = [text[a:b] for a, b in zip([0, *self.ends], [*self.starts, None], strict=True)]
        self.gaps += padding

    def street(self, index: int) -> tuple[int, int] | None:
        word = self.lower[index]
        if self._is_number(index):
            if (
                _BLOCK.fullmatch(word)
                and self._is_unusual(index + 1)
                and self.gaps[index + 1] == " "
            ):
                return index, index + 1
            return self._english(index) or self._numbered_twice(index)
        is_compound = COMPOUND.fullmatch(word) and not is_ordinary(word)
        is_marked = word in _ALSO_ENGLISH and (
            self._is_unusual(index + 1) or self._is_unusual(index - 1)
        )
        if not (is_compound or word in FOREIGN_STREETS or is_marked):
            return None
        if (
            is_marked
            and word != "u"
            and self.words[index].islower()
            and not self._is_number(index - 1)
        ):
            return None
        if self._is_number(index + 1) and self._joins(index + 1):
            first = index
            while index - first < 3 and not is_compound and self._is_name(first - 1):
                if not self._joins(first):
                    break
                first -= 1
            return (first, index + 1) if is_compound or first < index else None
        if self._is_number(index - 1) and self._joins(index) and self._is_name(index + 1):
            return index, index + 1
        for last in range(index + 1, index + 7):
            if is_compound or not self._joins(last):
                break
            if self._is_number(last):
                return index, last
            if not self._is_name(last):
                break
        return None

    def unit(self, index: int) -> tuple[int, int] | None:
        word = self.lower[index]
        if not (self._is_number(index + 1) and self._joins(index + 1)):
            return None
        is_box = word in ("psc", "postfach") or (
            word.endswith("box") and word[:2] in ("p.", "po", "p ")
        )
        if is_box or word in UNITS or word in ("road", "street"):
            first = self.reach_back(index)
            if is_box or word == "apt" or (first < index and self._has_number(first, index)):
                return first, index + 1
        return None

    def corner(self, index: int) -> tuple[int, int] | None:
        last = self.reach_on(index + 2)
        is_pair = self._belongs(index + 2) and self.lower[last + 1] == "and"
        return (index, last + 2) if is_pair and self._belongs(last + 2) else None

    def promised(self, index: int) -> tuple[int, int] | None:
        if not (self._belongs(index) or is_known_name(self.words[index])):
            return None
        last = index
        for each in range(index + 1, index + _LONGEST):  # Any words, as far as a number.
            if (
                not self._joins(each)
                or "\n" in self.gaps[each]
                or (self.lower[each] in FILLER and len(self.lower[each]) > 1)
            ):
                break
            if self._is_number(each):
                last = each
        last = self.reach_on(last)
        if self.lower[last + 1] == "and" and not self._has_number(index, last + 1):
            last = self.reach_on(last + 1)
        named = any(self._is_name(each) for each in range(index, last + 1))
        return (index, last) if named and self._has_number(index, last + 1) else None

    def with_numbers(self, first: int) -> int:
        """Take in the house and flat numbers that come before a street."""
        for _ in range(4):
            before = self._is_number(first - 1) or self.lower[first - 1] in UNITS
            if not (before and self._joins(first)) or "\n" in self.gaps[first]:
                break
            first -= 1
        return first

    def reach_back(self, index: int) -> int:
        """The first part of the address, which is its earliest number or the name before that."""
        first = index
        for each in range(index - 1, max(index - 10, -1), -1):
            if not (self._joins(each + 1) and self._belongs(each)):
                break
            same_line = "\n" not in self.gaps[each + 1]
            if self._is_number(each) or (first == each + 1 and same_line and self._is_name(each)):
                first = each
        return first

    def reach_on(self, last: int) -> int:
        """The last part of the address: on through unit, town, region, postcode and country."""
        line_end = last
        for each in range(last + 1, last + _LONGEST):
            if not self._joins(each):
                break
            if "\n" in self.gaps[each]:
                line_end = last
            if self.gaps[each + 1].startswith(":") and not self._is_number(each):
                return last
            if self._belongs(each):
                if self.lower[each] not in PARTICLES or self.words[each].isupper():
                    last = each
            elif not self._before_postcode(each):
                # A line that goes on as a sentence was not the address's, unless it had a number.
                broken = "\n" in self.gaps[line_end + 1] and self.gaps[each] == " "
                return (
                    line_end
                    if broken and last == line_end + 1 and self.words[last].istitle()
                    else last
                )
        return last

    def _english(self, index: int) -> tuple[int, int] | None:
        found = None
        for last in range(index + 1, index + 6):
            word = self.lower[last]
            if not self._joins(last) or "\n" in self.gaps[last]:
                break
            names = range(index + 1, last)
            if word in STREETS and names:
                return index, last
            if word in MAYBE_STREETS and (names or word == "broadway"):
                is_titled = all(self.words[each][0].isupper() for each in (*names, last))
                is_likely = (
                    word in LIKELY_STREETS
                    and self.words[index].isdigit()
                    and len(self.words[index]) > 1
                )
                if (
                    is_titled
                    or any(map(self._is_unusual, names))
                    or (is_likely and self.lower[last - 1] not in NOT_STREETS)
                ):
                    found = index, last
            elif word in FILLER and len(word) > 1 and not is_capitalised(self.words[last]):
                break
            if last > index + 1 and "," in self.gaps[last + 1]:
                break
        return found

    def _numbered_twice(self, index: int) -> tuple[int, int] | None:
        """A foreign name and a house number, with a postcode before them or after."""
        for first in range(index - 1, index - 4, -1):
            if not (self._is_name(first) and self.gaps[first + 1] == " "):
                return None
            if self._is_unusual(first) and self.words[index].isdigit():
                if self._is_postcode(first - 1) and self.gaps[first] == " ":
                    return first, index
                if self.lower[first - 1] in ("on", "at") and not self.words[first].isascii():
                    return first, index
                if self._is_postcode(index + 1) and self._joins(index + 1):
                    return (first, index + 1) if self._is_name(index + 2) else None
        return None

    def _joins(self, index: int) -> bool:
        """Can the part be in the same address as the one before it?"""
        gap, before = self.gaps[index], self.lower[index - 1]
        if not (self.words[index] and before and _GAP.fullmatch(gap)):
            return False
        if not gap.startswith(".") or "," in gap or self.lower[index] in UNITS:
            return True
        is_short = (
            len(before) == 1 or (before in _SHORT and len(before) < 5) or before.endswith("str")
        )
        return is_short and self.lower[index] not in FILLER and not before.isdigit()

    def _belongs(self, index: int) -> bool:
        word = self.lower[index]
        if word in UNITS or word.endswith("box"):
            return (
                self._is_number(index + 1)
                or self._is_number(index - 1)
                or len(self.words[index + 1]) == 1
            )
        if self.words[index].isupper() and len(word) == 2:
            return (
                self._is_postcode(index + 1)
                or word not in FILLER
                or self.gaps[index + 1].startswith("\n")
            )
        return self._is_number(index) or word in STREETS or self._is_name(index)

    def _before_postcode(self, index: int) -> bool:
        for each in range(index, index + 3):
            if self.lower[each] in FILLER and self.lower[each] not in _ALSO_STATES:
                return False
            if self._is_postcode(each + 1) and self._joins(each + 1):
                return True
        return False

    def _has_number(self, first: int, end: int) -> bool:
        return any(map(self._is_number, range(first, end)))

    def _is_number(self, index: int) -> bool:
        return 0 < sum(map(str.isdigit, self.words[index])) < 10 and len(self.words[index]) < 11

    def _is_postcode(self, index: int) -> bool:
        return bool(_DIGIT_CODE.fullmatch(self.words[index]))

    def _is_unusual(self, index: int) -> bool:
        word = self.words[index]
        return word.isalpha() and len(word) > 2 and not is_ordinary(word)

    def _is_name(self, index: int) -> bool:
        word, lower = self.words[index], self.lower[index]
        if lower in PARTICLES or (len(word) == 1 and word.isupper() and word != "I"):
            return True
        if not word[:1].isalpha() or lower in FILLER or lower in CALENDAR:
            return False
        return is_capitalised(word) or not is_ordinary(word) or is_proper(word)
