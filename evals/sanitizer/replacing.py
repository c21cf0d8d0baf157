"""Puts a numbered placeholder in place of each value, the same one throughout a conversation."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from evals.sanitizer.detect.finding import Finding
from evals.sanitizer.fields import Form
from evals.sanitizer.identities import Mention, identify, title_before
from evals.sanitizer.placeholders import Kind, Numbering
from evals.sanitizer.reading import splice
from evals.sanitizer.spans import LIKELY, Span

Ruled = Sequence[tuple[Finding, list[Span]]]
_NAME_PARTS = ("first", "given", "fore", "middle", "last", "family", "sur")


class Replacer:
    """Serves one conversation, over all its passes."""

    def __init__(self, numbering: Numbering) -> None:
        self._numbering = numbering
        self._scores: dict[Mention, float] = {}
        self.guesses = 0  # Values that nothing but their shape, or the model, spoke for.

    def replace(self, ruled: Ruled) -> bool:
        """Rewrite the fields, and say whether any changed."""
        ruled = [(finding, spans) for finding, spans in ruled if spans]
        if not ruled:
            return False
        mentions = _mentions(ruled)
        for (_, spans), each in zip(ruled, mentions, strict=True):
            for span, mention in zip(spans, each, strict=True):
                self._scores[mention] = max(self._scores.get(mention, 0), span.score)
        identities = identify(self._scores)
        # The surest mention of a value says what kind it is everywhere.
        surest: dict[Hashable, Mention] = {}
        for mention in sorted(self._scores, key=self._scores.__getitem__, reverse=True):
            surest.setdefault(identities[mention], mention)
        self.guesses = sum(self._scores[mention] == LIKELY for mention in surest.values())
        for (finding, spans), each in zip(ruled, mentions, strict=True):
            if finding.field.form is Form.SOURCE_ID:
                # With a placeholder in it, the id would be shared by unrelated conversations.
                finding.field.text = ""
                continue
            edits = [
                (
                    *finding.scan.reading.locate(span.start, span.end),
                    self._numbering.placeholder(surest[identity].kind, identity),
                )
                for span, identity in zip(spans, map(identities.__getitem__, each), strict=True)
            ]
            finding.field.text = splice(finding.field.text, edits)
        return True


def _mentions(ruled: Ruled) -> list[list[Mention]]:
    """A first and a last name in the same JSON object are both mentions of the whole name."""
    whole = defaultdict(list)
    for finding, spans in ruled:
        if _is_name_part(finding, spans):
            whole[finding.field.record].append(finding.value(spans[0]))
    names = {record: " ".join(parts) for record, parts in whole.items() if len(parts) < 4}
    return [
        [Mention(Kind.PERSON, names[finding.field.record])]
        if finding.field.record in names and _is_name_part(finding, spans)
        else [
            Mention(span.kind, finding.value(span), title_before(finding.scan.text, span.start))
            for span in spans
        ]
        for finding, spans in ruled
    ]


def _is_name_part(finding: Finding, spans: list[Span]) -> bool:
    is_one_name = len(spans) == 1 and spans[0].kind is Kind.PERSON
    return is_one_name and any(part in finding.field.key.lower() for part in _NAME_PARTS)
