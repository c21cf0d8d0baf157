"""All that can be found in one text without knowing the conversation around it."""

from collections.abc import Iterator
from dataclasses import dataclass

import regex

from evals.sanitizer.detect.addresses import find_addresses
from evals.sanitizer.detect.facts import HIDDEN, hide, without_facts
from evals.sanitizer.detect.gazetteer import is_known_name
from evals.sanitizer.detect.labelled import find_labelled, link_after
from evals.sanitizer.detect.names import find_announced, name_at
from evals.sanitizer.detect.numbers import Numbers
from evals.sanitizer.detect.shapes import find_identifiers, find_shapes
from evals.sanitizer.detect.slots import Label, Shape, find_labels
from evals.sanitizer.detect.words import is_ordinary, is_proper
from evals.sanitizer.placeholders import PLACEHOLDER, Kind
from evals.sanitizer.reading import Reading, read, splice
from evals.sanitizer.spans import CERTAIN, LABELLED, SHAPED, Span, merge, outside

_PLACEHOLDER = regex.compile(PLACEHOLDER.pattern)
_DIGIT = regex.compile("[0-9]|::")
_PERSONAL = regex.compile(
    r"(?i)(?<=\b(?:my|your|his|her|their|\w{1,20}'s|under the) )|(?!names?\b)"
)


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Scan:
    reading: Reading
    text: str  # The reading with its placeholders hidden,
    plain: str  # and with its facts and its unmistakable values hidden as well.
    labels: list[Label]
    spans: list[Span]
    facts: list[str]  # Codes that a label calls a product, a flight or the like.


def scan(source: str, numbers: Numbers) -> Scan:
    reading = read(source)
    text = _PLACEHOLDER.sub(hide, reading.text) if "<" in reading.text else reading.text
    spans = list(find_shapes(text))
    if secrets := [span for span in spans if span.score == CERTAIN and span.kind != Kind.EMAIL]:
        # What follows the password in a URL looks like an email address.
        spans = [span for span in spans if span.kind != Kind.EMAIL]
        spans += (s for s in find_shapes(_hidden(text, secrets)) if s.kind == Kind.EMAIL)
    has_digit = _DIGIT.search(text)
    if has_digit:
        spans += numbers.find(text)
    unclaimed = plain = _hidden(text, [span for span in spans if span.score == CERTAIN])
    if has_digit:
        plain = without_facts(_hidden(text, [span for span in spans if span.score >= SHAPED]))
        spans += find_identifiers(plain)
    labels, facts = find_labels(unclaimed), []
    for start, end, kind, score in find_labelled(unclaimed, plain, labels):
        if kind:
            spans.append(Span(start, end, kind, score))
        else:
            facts.append(text[start:end])
    names = [*find_announced(unclaimed), *_labelled_names(unclaimed, labels)]
    cues = [link_after(text, label).end() for label in labels if label.slot.shape is Shape.ADDRESS]
    if has_digit or "corner of" in text:
        free = _hidden(plain, [s for s in spans if s.score >= LABELLED and s.kind != Kind.ADDRESS])
        streets = [Span(*each, Kind.ADDRESS, LABELLED) for each in find_addresses(free, cues)]
    else:
        streets = []
    people = [Span(*each, Kind.PERSON, SHAPED) for each in names]
    spans += streets + outside(people, streets)
    return Scan(reading, text, plain, labels, spans, facts)


def _hidden(text: str, spans: list[Span]) -> str:
    return splice(text, ((start, end, HIDDEN * (end - start)) for start, end, *_ in merge(spans)))


def _is_name(word: str) -> bool:
    return not is_ordinary(word) or (is_known_name(word) and is_proper(word))


def _labelled_names(text: str, labels: list[Label]) -> Iterator[tuple[int, int]]:
    for label in labels:
        if label.slot.shape is Shape.NAME:
            link = link_after(text, label)
            stated = bool(link["sign"] or link["says"])
            start = link.end() + 2 * text.startswith("? ", link.end())
            # A bare "name" may be a product's or a file's.
            is_personal = bool(_PERSONAL.match(text, label.start))
            promised = stated and is_personal and link["says"] != "to"
            end = (stated or is_personal) and name_at(text, start, promised=promised)
            if end and (promised or any(map(_is_name, text[start:end].split()))):
                yield start, end
