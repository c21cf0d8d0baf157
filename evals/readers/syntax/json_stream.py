"""JSON Lines, JSON arrays and lone documents, one value at a time, carrying on after a bad one."""

import json
import re
from collections.abc import Iterator
from typing import Any, TextIO

from evals.readers import limits
from evals.readers.drafts import Entry
from evals.readers.outcomes import UnreadableError, within

CHUNK = 256 * 1024
LARGE = 4 * limits.MB  # An envelope past this size is streamed, not parsed whole.

_decode = json.JSONDecoder(strict=False).raw_decode
_CONTENT = re.compile(r"[^\s,\ufeff\x1e]")
_LINE_END = re.compile(r"[\r\n]")
_TOKEN = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|[\[\]{}\n]')
_FIRST_OF_LINES = re.compile(r"\[.*\][ \t\r]*\n\s*[\[{]")
_COMMENT = re.compile(r"```|//|#")
_PLAIN = r'"[^"]*+"\s*+:\s*+(?:"[^"\\]*+"|[\w.+-]++|\{[^{}\[\]]*+\})\s*+,\s*+'
_ENVELOPE = re.compile(
    rf'\{{\s*+(?:{_PLAIN})*+"(data|conversations|traces|runs|spans|results|items|records|tickets'
    r'|chats|goldens|resourceSpans|batches)"\s*+:\s*+(?=\[)'
)


class _Scanner:
    """A window on the text, which holds little more than the value being read."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self.text = ""
        self.at = 0
        self.line = 1
        self.indent: str | None = ""  # What precedes `at` on its line, if that is only space.

    def more(self, size: int = 0) -> bool:
        chunk = self._stream.read(max(size, CHUNK))
        self.text, self.at = self.text[self.at :] + chunk, 0
        return bool(chunk)

    def move(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        if newline := self.text.rfind("\n", self.at, to) + 1:
            self.indent = ""
        if self.indent is not None:
            passed = self.text[newline or self.at : to]
            self.indent = None if passed.strip() or len(passed) > 100 else self.indent + passed
        self.at = to

    def find(self, pattern: re.Pattern[str]) -> str:
        """Move to the next match and give it, or move to the end and give nothing."""
        while not (match := pattern.search(self.text, self.at)):
            self.move(max(self.at, len(self.text) - 200))
            if not self.more():
                self.move(len(self.text))
                return ""
        self.move(match.start())
        return match[0]

    def value(self, *, may_open: bool = False) -> Any:
        """The next value; or, staying put, an UnreadableError or the match of a large envelope."""
        while True:
            size = len(self.text) - self.at
            try:
                value, end = _decode(self.text, self.at)
            except json.JSONDecodeError as error:
                if error.pos < len(self.text) - 12 and not error.msg.startswith("Unterminated"):
                    return UnreadableError("It is not valid JSON.")
            except RecursionError:
                return UnreadableError(limits.TOO_DEEP)
            except ValueError:
                return UnreadableError("It holds a number with thousands of digits.")
            else:
                self.move(end)
                return value
            if may_open and size > LARGE and (envelope := _ENVELOPE.match(self.text, self.at)):
                return envelope
            if size > limits.MAX_RECORD_BYTES:
                return UnreadableError(limits.TOO_LARGE)
            if not self.more(min(size, limits.MAX_RECORD_BYTES + 1 - size)):
                return UnreadableError("It is not valid JSON, or it is cut short.")

    def skip_brackets(self) -> bool:
        """Pass a bad value, if its brackets close on this line."""
        self.more()
        depth = 0
        for token in _TOKEN.finditer(self.text, self.at, self.at + LARGE):
            depth += (token[0] in "[{") - (token[0] in "]}")
            if token[0] == "\n" or depth < 0:
                break
            if depth == 0:
                self.move(token.end())
                return True
        return False

    def skip_to_sibling(self) -> bool:
        """Pass a bad value that opens its line, to the next line that opens one as far in."""
        found = self.find(re.compile(rf"\n{self.indent}[{{\[]"))
        self.move(self.at + bool(found))
        return bool(found)


def entries(stream: TextIO) -> Iterator[Entry]:
    scanner = _Scanner(stream)
    is_first = True
    while start := scanner.find(_CONTENT):
        position = f"line {scanner.line}"
        if _COMMENT.match(scanner.text, scanner.at):
            scanner.find(_LINE_END)
            continue
        if is_first and start == "[" and not _FIRST_OF_LINES.match(scanner.text, scanner.at):
            yield from _items(scanner, "")
        elif isinstance(value := scanner.value(may_open=True), re.Match):
            scanner.move(value.end())
            yield from _items(scanner, position)
            _close_envelope(scanner)
        else:
            yield Entry(position, value)
            if isinstance(value, UnreadableError):
                _skip_record(scanner)
        is_first = False


def _items(scanner: _Scanner, line: str) -> Iterator[Entry]:
    scanner.move(scanner.at + 1)
    number = 0
    while (start := scanner.find(_CONTENT)) != "]":
        number += 1
        position = within(line, f"item {number}")
        if not start:
            yield Entry(position, UnreadableError("The file is cut short here."))
            return
        if not isinstance(value := scanner.value(), UnreadableError):
            yield Entry(position, value)
        elif scanner.indent is not None:
            yield Entry(position, value)
            if not scanner.skip_to_sibling():
                return
        elif scanner.skip_brackets():
            yield Entry(position, value)
        else:
            yield Entry(position, UnreadableError(f"{value} The rest of its line was not read."))
            scanner.find(_LINE_END)
            return
    scanner.move(scanner.at + 1)


def _skip_record(scanner: _Scanner) -> None:
    if scanner.indent is not None and re.match(
        r"\{\s*\n", scanner.text[scanner.at : scanner.at + 20]
    ):
        scanner.skip_to_sibling()
    else:
        scanner.find(_LINE_END)


def _close_envelope(scanner: _Scanner) -> None:
    """Pass what follows the records, such as a cursor for the next page."""
    while start := scanner.find(_CONTENT):
        if start in ":}":
            scanner.move(scanner.at + 1)
        if start == "}" or (start != ":" and isinstance(scanner.value(), UnreadableError)):
            return
