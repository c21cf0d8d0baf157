"""From a file's bytes to its values, by content alone: archives, JSON, YAML, tables and prose."""

import io
import re
from collections.abc import Iterator
from typing import BinaryIO, TextIO

from evals.readers import limits
from evals.readers.drafts import Entry
from evals.readers.formats import plain_text
from evals.readers.outcomes import NOT_UTF8, UnreadableError, within
from evals.readers.syntax import archives, json_stream, tables, workbooks, yaml_documents

_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*(?:[\[{\]"]|$))')
_JSON_LINE = re.compile(r'^(\{\s*"|\[\s*\{)', re.MULTILINE)
_YAML = re.compile(
    r"^(- +)?(tests|prompts|providers|vars|messages|turns|conversations?):\s*([\[#].*)?$"
    r"|^- +(role|description): |^ +(vars|messages|turns):\s*$",
    re.MULTILINE,
)
_SNIFFED = 50_000
_BINARY = re.compile("[\0-\x08\udc80-\udcff]")


def documents(file: BinaryIO, position: str) -> Iterator[tuple[str, Iterator[Entry]]]:
    """The position and values of each file, zip member or sheet. Reading the values may raise."""
    for place, member in archives.members(file, position):
        try:
            if isinstance(member, UnreadableError):
                raise member
            if isinstance(member, archives.Workbook):
                for sheet, entries in workbooks.sheets(member):
                    yield within(place, sheet), entries
            else:
                yield place, _entries(member)
        except UnreadableError as error:
            yield place, iter([Entry("", error)])


def _entries(stream: io.BufferedReader) -> Iterator[Entry]:
    # Bytes that are not UTF-8 become surrogates, which reject only the record that holds them.
    head = stream.peek().decode("utf-8-sig", "surrogateescape")
    text = io.TextIOWrapper(stream, "utf-8-sig", "surrogateescape", newline="")
    if not head.strip() and len(head) < archives.BUFFER // 2:
        raise UnreadableError("It is empty.")
    if head.startswith(("\udcff\udcfe", "\udcfe\udcff")):
        raise UnreadableError(NOT_UTF8)
    if _JSON.match(head) or not head.strip():
        return json_stream.entries(text)
    if head.startswith("%PDF") or len(_BINARY.findall(head[:2000])) > len(head[:2000]) // 8:
        raise UnreadableError("It is not UTF-8 text, a gzip or zip archive, or an xlsx workbook.")
    lines = plain_text.tidy(head[:_SNIFFED])
    preamble = plain_text.before_speaker(lines + "\n")
    if delimiter := tables.headed(head, within_rows=preamble.count("\n")):
        return tables.entries(tables.rows(text, delimiter))
    if _YAML.search(preamble):
        return yaml_documents.entries(_whole(text))
    if not plain_text.is_likely(lines):
        if _JSON_LINE.search(lines):  # JSON Lines whose first line is bad.
            return json_stream.entries(text)
        if delimiter := tables.even(head):
            return tables.entries(tables.rows(text, delimiter))
    return iter([Entry("", plain_text.Prose(_whole(text)))])


def _whole(stream: TextIO) -> str:
    if len(text := stream.read(limits.MAX_RECORD_BYTES + 1)) > limits.MAX_RECORD_BYTES:
        raise UnreadableError(f"{limits.TOO_LARGE} Only JSON, CSV and TSV files may be larger.")
    return plain_text.tidy(text)
