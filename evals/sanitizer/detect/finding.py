from dataclasses import dataclass

from evals.sanitizer.detect.scan import Scan
from evals.sanitizer.fields import Field
from evals.sanitizer.spans import Span


@dataclass(slots=True, repr=False)
class Finding:
    """One of a conversation's strings, and the values that were found in it."""

    field: Field
    scan: Scan
    spans: list[Span]

    def value(self, span: Span) -> str:
        return self.scan.text[span.start : span.end]
