import logging
import traceback
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception arose and its type, but not its message: that may be raw text."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + f"{kind.__module__}.{kind.__qualname__}"
