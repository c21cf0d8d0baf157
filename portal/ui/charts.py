"""What `ui/_chart.html` draws, and lists in a table for those who cannot see it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[float | None]
    tone: str = ""  # The name of a colour in the style sheet.


@dataclass(frozen=True)
class Chart:
    kind: Literal["bar", "percent-line"]
    title: str
    axis: str
    labels: Sequence[str]
    series: Sequence[Series]

    @property
    def as_json(self) -> str:
        return json.dumps(asdict(self))

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        return list(zip(self.labels, *(each.values for each in self.series), strict=True))
