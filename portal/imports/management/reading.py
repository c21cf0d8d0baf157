"""The arguments of the commands that read files."""

import sys
from argparse import ArgumentTypeError
from collections.abc import Iterator, Mapping
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

from django.core.management.base import CommandParser

from evals.readers import Choices


def add_file_arguments(parser: CommandParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="- is standard input")
    parser.add_argument(
        "--column",
        action="append",
        type=_pair,
        default=[],
        metavar="FIELD=HEADER",
        help="which column of a table holds a field",
    )
    parser.add_argument(
        "--speaker",
        action="append",
        type=_pair,
        default=[],
        metavar="NAME=ROLE",
        help="who a speaker is: user, assistant, human, system, tool, skip, or text for no speaker",
    )
    order = parser.add_mutually_exclusive_group()
    order.add_argument("--day-first", action="store_true", default=None, help="01/02 is 1 February")
    order.add_argument(
        "--month-first",
        action="store_false",
        dest="day_first",
        default=None,
        help="it is 2 January",
    )


def choices_in(options: Mapping[str, Any]) -> Choices:
    return Choices(
        columns=dict(options["column"]),
        speakers=dict(options["speaker"]),
        day_first=options["day_first"],
    )


def opened(paths: list[Path]) -> Iterator[BinaryIO]:
    """Readers seek, so what comes through a pipe is held in memory."""
    for path in paths:
        file = sys.stdin.buffer if str(path) == "-" else path.open("rb")
        yield file if file.seekable() else BytesIO(file.read())


def _pair(text: str) -> tuple[str, str]:
    name, sign, value = text.partition("=")
    if not sign:
        raise ArgumentTypeError("give it as NAME=VALUE")
    return name, value
