"""Delimited text, and finding the header in any table."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TextIO

from evals.readers import limits
from evals.readers.columns import OVERFLOW, field_of
from evals.readers.drafts import Entry
from evals.readers.outcomes import UnreadableError
from evals.readers.speakers import meaning

SAMPLE = 50
DELIMITERS = ",\t;|"
_QUOTED_NEXT = re.compile(r'.*\n(?:[^:\n]*[,\t;|])?"')

csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_RECORD_BYTES))


def headed(head: str, *, within_rows: int) -> str | None:
    """The delimiter that gives a header of known names in one of the first rows."""
    scores = {}
    for delimiter in DELIMITERS:
        top = _sample(head, delimiter)[:within_rows]
        scores[delimiter] = max(map(_known_fields, top), default=0)
        # A column of whole transcripts is header enough, if quoted text follows it.
        if top and "messages" in map(field_of, top[0]) and _QUOTED_NEXT.match(head):
            scores[delimiter] += 1
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 1 else None


def even(head: str) -> str | None:
    """The delimiter that gives most rows the same number of cells."""
    widths = {}
    for delimiter in DELIMITERS:
        lengths = [len(row) for row in _sample(head, delimiter) if any(row)]
        for width, count in Counter(lengths).most_common(1):
            if width > 1 and count > max(1, 0.7 * len(lengths)):
                widths[delimiter] = width
    return max(widths, key=widths.__getitem__, default=None)


def _sample(head: str, delimiter: str) -> list[list[str]]:
    return list(islice(rows(io.StringIO(head, newline=""), delimiter), SAMPLE))


def rows(stream: TextIO, delimiter: str) -> Iterator[list[str]]:
    """A stray quotation mark costs no more than its own line, which is read as it stands."""
    again: deque[str] = deque()
    taken: list[str] = []

    def lines() -> Iterator[str]:
        while line := again.popleft() if again else stream.readline(limits.MAX_RECORD_BYTES):
            if len(line) == limits.MAX_RECORD_BYTES:
                raise UnreadableError(f"A line is too long. {limits.TOO_LARGE}")
            taken.append(line)
            yield line

    while True:
        try:
            for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True, strict=True):
                taken.clear()
                yield row
        except csv.Error:
            yield taken[0].rstrip("\r\n").split(delimiter)
            again.extendleft(reversed(taken[1:]))
            taken.clear()
        else:
            return


def entries(table: Iterable[Sequence[str]]) -> Iterator[Entry]:
    """Each row under the header as a record. Rows are numbered as a spreadsheet shows them."""
    numbered = ((n, row) for n, row in enumerate(table, 1) if any(map(str.strip, row)))
    head = list(islice(numbered, SAMPLE))
    if not head:
        raise UnreadableError("It is empty.")
    start, header = _header([row for _, row in head])
    names = _names(header)
    if start == len(head):
        raise UnreadableError("It has a header and no rows.")
    for number, row in chain(head[start:], numbered):
        if row != header and any(cell.strip("-=_:` ") for cell in row):
            record = dict(zip(names, chain(row, [""] * len(names)), strict=False))
            if any(map(str.strip, row[len(names) :])):
                record[OVERFLOW] = "yes"
            yield Entry(f"row {number}", record)


def has_known_header(table: Iterable[Sequence[str]]) -> bool:
    return any(_known_fields(row) > 1 for row in islice(table, SAMPLE))


def _known_fields(row: Sequence[str]) -> int:
    return len({field_of(cell) for cell in row if len(cell) < 50} - {None})


def _header(sample: list[Sequence[str]]) -> tuple[int, Sequence[str]]:
    """Where the data starts, and its header. Titles and notes may come before it."""
    filled = [sum(map(bool, row)) for row in sample]
    usual = Counter(filled).most_common(1)[0][0]
    start = next(index for index, count in enumerate(filled) if count >= usual)
    best = max(range(len(sample)), key=lambda index: _known_fields(sample[index]))
    if _known_fields(sample[best]) > 1 and not _is_data(sample[best], sample[best + 1 :]):
        start = best
    elif _is_data(sample[start], sample[start + 1 :]):
        return start, [""] * len(sample[start])
    return start + 1, sample[start]


def _is_data(row: Sequence[str], below: list[Sequence[str]]) -> bool:
    """Whether a would-be header has a speaker where the rows below it have speakers too."""
    columns = zip(row, *below[:3], strict=False)
    return bool(below) and any(all(map(meaning, column)) for column in columns)


def _names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip().lstrip("\ufeff") or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)
