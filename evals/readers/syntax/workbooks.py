"""The sheets of an xlsx workbook, as tables of text."""

import re
from collections.abc import Iterator
from datetime import date, time
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook

from evals.readers import limits
from evals.readers.drafts import Entry
from evals.readers.fields import text
from evals.readers.outcomes import UnreadableError
from evals.readers.syntax import tables
from evals.readers.syntax.archives import DAMAGE, Workbook, open_member

_CELL = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]*)(\d+)["'][^<>]{0,200}(?<!/)>""")
_DAMAGED = "The workbook is damaged."


def sheets(workbook: Workbook) -> Iterator[tuple[str, Iterator[Entry]]]:
    """The sheets that have a known header, so that notes are passed over; or else all."""
    _check_size(workbook)
    workbook.file.seek(0)
    try:
        book = CalamineWorkbook.from_filelike(workbook.file)
        found = {
            number: book.get_sheet_by_name(name, load_merged_cells=False)
            for number, name in enumerate(book.sheet_names, 1)
        }
    except BaseException as error:  # A panic in its Rust code is not an Exception.
        if isinstance(error, KeyboardInterrupt | SystemExit):
            raise
        raise UnreadableError(_DAMAGED) from None
    filled = {number: sheet for number, sheet in found.items() if sheet.height}
    if not filled:
        raise UnreadableError("It is empty.")
    known = {n: sheet for n, sheet in filled.items() if tables.has_known_header(_rows(sheet))}
    for number, sheet in (known or filled).items():
        yield f"sheet {number}" if len(found) > 1 else "", tables.entries(_rows(sheet))


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return (list(map(_cell, row)) for row in sheet.iter_rows())


def _cell(value: Any) -> str:
    return value.isoformat() if isinstance(value, date | time) else text(value)


def _check_size(workbook: Workbook) -> None:
    """Calamine allocates the whole rectangle up to a sheet's farthest value."""
    listed = workbook.archive.infolist()
    if sum(member.file_size for member in listed) > limits.MAX_WORKBOOK_BYTES:
        limit = limits.MAX_WORKBOOK_BYTES // limits.MB
        raise UnreadableError(f"The workbook unpacks to more than {limit} MB. Save it as CSV.")
    cells = 0
    for member in listed:
        height = width = 0
        stream, tail = open_member(workbook.archive, member), b""
        try:
            while chunk := stream.read(limits.MB):
                if places := _CELL.findall(tail + chunk):
                    height = max(height, *{int(row[:12]) for _, row in places})
                    width = max(width, *map(_column, {letters for letters, _ in places}))
                tail = chunk[-200:]
        except DAMAGE:
            raise UnreadableError(_DAMAGED) from None
        cells += height * max(width, 1)
    if cells > limits.MAX_SHEET_CELLS:
        limit = limits.MAX_SHEET_CELLS
        raise UnreadableError(f"Its sheets span more than {limit:,} cells. Save it as CSV.")


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters[:8].upper():
        number = number * 26 + letter - ord("A") + 1
    return number
