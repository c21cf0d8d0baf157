import json
import logging
import os
import traceback
from datetime import UTC, datetime
from typing import Any


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception arose and its type, but not its message: that may be raw text."""

    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        if os.environ.get("TURNMARK_LOG_FORMAT", "").strip().lower() != "json":
            return text
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        fields = {"time": time, "level": record.levelname, "logger": record.name}
        trace = {"exception": record.exc_text} if record.exc_text else {}
        return json.dumps(fields | {"process": record.process, "message": record.message} | trace)

    def formatException(self, ei: Any) -> str:  # noqa: N802
        kind, _, trace = ei
        return "".join(traceback.format_tb(trace)) + f"{kind.__module__}.{kind.__qualname__}"
