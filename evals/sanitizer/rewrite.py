"""Removing more from what is already stored, and keeping what refers to it in step."""

from collections.abc import Iterator, Sequence

from evals.conversation import Conversation, Turn
from evals.result import Evidence
from evals.sanitizer.fields import Fields
from evals.sanitizer.phrases import find_phrases, fold
from evals.sanitizer.placeholders import PLACEHOLDER, Kind, Numbering
from evals.sanitizer.policy import Remembered
from evals.sanitizer.reading import read, splice
from evals.sanitizer.spans import ORDERED, Span, merge


def remove_values(conversation: Conversation, remembered: Remembered) -> Conversation:
    """Replace every occurrence of the remembered values, each with the next free number."""
    fields = Fields(conversation)
    numbering = Numbering(field.text for field in fields.all)
    for field in fields.all:
        reading = read(field.text)
        edits = [
            (
                *reading.locate(start, end),
                numbering.placeholder(kind, fold(reading.text[start:end])),
            )
            for start, end, kind, _ in merge(
                Span(*found, ORDERED) for found in remembered.find(reading.text)
            )
        ]
        field.text = splice(field.text, edits)
    return fields.assemble()


def carry_over(before: Conversation, after: Conversation, texts: Sequence[str]) -> list[str]:
    """Replace in related texts, such as a judge's reason, what was replaced between the two."""
    placeholders: dict[str, str] = {}
    for old, new in zip(Fields(before).all, Fields(after).all, strict=False):
        for start, end, new_start, new_end in _changes(old.text, new.text):
            if found := PLACEHOLDER.search(new.text, new_start, new_end):
                value = old.text[start:end]
                placeholders.setdefault(fold(value), found[0])
                if found["kind"] == Kind.PERSON:  # A reason may use just one part of a name.
                    for part in value.split():
                        if len(part) > 2 and part.istitle():
                            placeholders.setdefault(fold(part), found[0])
    return [_replace(text, placeholders) for text in texts]


def _replace(text: str, placeholders: dict[str, str]) -> str:
    reading = read(text)
    matches = find_phrases(reading.text, set(map(len, placeholders)), placeholders.get)
    edits: list[tuple[int, int, str]] = []
    for start, end, placeholder in sorted(matches, key=lambda match: (match[0], -match[1])):
        start, end = reading.locate(start, end)
        if not edits or start >= edits[-1][1]:
            edits.append((start, end, placeholder))
        elif end > edits[-1][1]:
            edits.append((edits[-1][1], end, placeholder))
    return splice(text, edits)


def realign(evidence: Evidence, before: Sequence[Turn], after: Sequence[Turn]) -> Evidence:
    """Keep a span on the same words. One that cut into a value takes in its placeholder."""
    if evidence.span is None:
        return evidence
    old, new = (turns[evidence.turn].parts[evidence.part] for turns in (before, after))
    start, end = moved_start, moved_end = evidence.span
    for old_start, old_end, new_start, new_end in _changes(old, new):
        if start >= old_start:
            moved_start = new_start if start < old_end else new_end + start - old_end
        if end > old_start:
            moved_end = new_end + max(end - old_end, 0)
    return evidence.model_copy(update={"span": (moved_start, moved_end)})


def _changes(old: str, new: str) -> Iterator[tuple[int, int, int, int]]:
    """Where `old` and `new` differ, as (start, end) in each, given that values were replaced."""
    if old == new:
        return
    # Only new placeholders mark a change, and their numbers are never ones that were in use.
    earlier = {match[0] for match in PLACEHOLDER.finditer(old)}
    holes: list[tuple[int, int]] = []
    for match in PLACEHOLDER.finditer(new):
        if match[0] not in earlier:
            holes.append(match.span())
    shift = 0
    for (start, end), (following, _) in zip(holes, [*holes[1:], (len(new), 0)], strict=False):
        old_start = start + shift
        if old[old_start - 1 : old_start] != new[start - 1 : start]:
            # A JSON number gained quotes.
            start, end, old_start = start - 1, end + 1, old_start - 1
        kept = new[end:following]
        if following == len(new):
            old_end = len(old) - len(kept)
        else:
            old_end = old.find(kept.removesuffix('"'), old_start + 1)
        old_end = max(old_end, old_start)
        yield old_start, old_end, start, end
        shift = old_end - end
