"""The text of a help desk's HTML message. HTMLParser takes minutes over unclosed tags."""

import html
import re

_UNSEEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style|title)\b.*?(?:</\1>|\Z)", re.I | re.S)
_LINK = re.compile(r'<a\s[^<>]{0,200}?href="(http[^"<>]*+)"[^<>]*+>([^<>]*+)</a>', re.I)
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|blockquote|pre|h\d|hr)\b[^<>]*+>", re.I)
_CELL_END = re.compile(r"</t[dh]>", re.I)
_TAG = re.compile(r"</?[a-z!][^<>]*+>", re.I)


def text_of(markup: str) -> str:
    markup = _LINK.sub(_with_address, _UNSEEN.sub("", markup))
    words = html.unescape(_TAG.sub("", _CELL_END.sub(" ", _BREAK.sub("\n", markup))))
    return "\n".join(filter(str.strip, words.splitlines())).strip()


def _with_address(link: re.Match[str]) -> str:
    address, label = link.groups()
    return label if address in label else f"{label} ({address})"
