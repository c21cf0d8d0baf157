"""All that can be found in one text without knowing the conversation around it."""

from dataclasses import dataclass

import regex

from evals.sanitizer.detect.addresses import find_addresses
from evals.sanitizer.detect.facts import HIDDEN, hide, without_facts
from evals.sanitizer.detect.labelled import LINK, find_labelled
from evals.sanitizer.detect.names import find_announced, name_at
from evals.sanitizer.detect.numbers import Numbers
from evals.sanitizer.detect.shapes import find_identifiers, find_shapes
from evals.sanitizer.detect.slots import Label, Shape, find_labels
from evals.sanitizer.placeholders import PLACEHOLDER, Kind
from evals.sanitizer.reading import Reading, read, splice
from evals.sanitizer.spans import CERTAIN, LABELLED, LIKELY, SHAPED, Span, merge, outside

_PLACEHOLDER = regex.compile(PLACEHOLDER.pattern)
_DIGIT = regex.compile("[0-9]|::")
_PERSONAL = regex.compile(r"(?i)(?<=\b(?:my|his|her|their|\w{1,20}'s|under the) )|(?!names?\b)")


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
    text = plain = _PLACEHOLDER.sub(hide, reading.text) if "<" in reading.text else reading.text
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
    cues = []
    names = list(find_announced(unclaimed))
    for start, end, slot in labels:
        if slot.shape in (Shape.NAME, Shape.ADDRESS) and (link := LINK.match(text, end)):
            if slot.shape is Shape.ADDRESS:
                cues.append(link.end())
            elif (link["sign"] or link["says"] or link[0] == " ") and _PERSONAL.match(text, start):
                promised = bool(link["sign"] or link["says"]) and link["says"] != "to"
                if name_end := name_at(unclaimed, link.end(), promised=promised):
                    names.append((link.end(), name_end))
    if has_digit or "corner of" in text:
        free = _hidden(plain, [s for s in spans if s.score >= LABELLED and s.kind != Kind.ADDRESS])
        streets = [Span(*each, Kind.ADDRESS, LABELLED) for each in find_addresses(free, cues)]
    else:
        streets = []
    people = [Span(*each, Kind.PERSON, SHAPED) for each in names]
    spans += streets + outside(people, [span for span in streets if span.score > LIKELY])
    return Scan(reading, text, plain, labels, spans, facts)


def _hidden(text: str, spans: list[Span]) -> str:
    return splice(text, ((start, end, HIDDEN * (end - start)) for start, end, *_ in merge(spans)))
