"""Text as a person reads it, so that escapes and invisible characters hide nothing."""

import html
import unicodedata
from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from urllib.parse import unquote

import regex

_UNSTORABLE = regex.compile(r"[\x00\ud800-\udfff]")
_DISGUISE = regex.compile(
    r"""(?P<percent>%[2-7][0-9A-Fa-f]|%[C-Ec-e][0-9A-Fa-f](?:%[89ABab][0-9A-Fa-f]){1,2})
    |(?P<entity>&(?:\#[0-9]{2,5}|\#x[0-9A-Fa-f]{2,4}|nbsp|commat|[A-Za-z](?:acute|grave|uml));)
    |\\u(?P<code>[0-9A-Fa-f]{4})|(?P<newline>\\n)
    |(?P<invisible>[\p{Cf}\p{Default_Ignorable_Code_Point}\x01-\x08\x0e-\x1f\x7f]+)
    |\p{Latin}[\u0300-\u036f]{1,4}
    |(?![\x00-\x7f])[\p{Decomposition_Type=Wide}\p{Decomposition_Type=Font}\p{Zs}\p{Nd}’‐‑]""",
    regex.VERBOSE,
)
_SUSPECT = regex.compile(r"[^\t\n\r -$'-\[\]-~]")
_PLAIN = str.maketrans("’‐‑", "'--")


class Reading(NamedTuple):
    text: str
    # Where each character of the text starts and ends in the source.
    starts: Sequence[int]
    ends: Sequence[int]

    def locate(self, start: int, end: int) -> tuple[int, int]:
        return self.starts[start], self.ends[end - 1]


def read(source: str) -> Reading:
    if not _SUSPECT.search(source):
        return Reading(source, range(len(source)), range(1, len(source) + 1))
    parts: list[str] = []
    starts, ends = array("I"), array("I")
    done = 0
    for match in _DISGUISE.finditer(source):
        plain = _unmask(match)
        parts += source[done : match.start()], plain
        starts.extend([*range(done, match.start()), *[match.start()] * len(plain)])
        ends.extend([*range(done + 1, match.start() + 1), *[match.end()] * len(plain)])
        done = match.end()
    starts.extend(range(done, len(source)))
    ends.extend(range(done + 1, len(source) + 1))
    return Reading("".join(parts) + source[done:], starts, ends)


def _unmask(match: regex.Match[str]) -> str:
    match match.lastgroup:
        case "percent":
            plain = unquote(match[0])
        case "entity":
            plain = html.unescape(match[0])
        case "code":
            plain = storable(chr(int(match["code"], 16)))
        case "newline":
            return "\n"
        case "invisible":
            return ""
        case _:
            plain = match[0]
    if plain.isdecimal():
        return str(int(plain))
    plain = unicodedata.normalize("NFKC", plain).translate(_PLAIN)
    return "".join(char for char in plain if unicodedata.category(char) != "Cf")


def storable(text: str) -> str:
    """The text without what PostgreSQL cannot store: NUL and lone surrogates."""
    return _UNSTORABLE.sub("", text)


def splice(text: str, edits: Iterable[tuple[int, int, str]]) -> str:
    """Apply replacements that are in order and do not overlap."""
    parts: list[str] = []
    done = 0
    for start, end, replacement in edits:
        parts += text[done:start], replacement
        done = end
    return "".join(parts) + text[done:]
