"""Prose with a label before each turn: "User: ...", "[10:02] Bot: ..." or "## Assistant"."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from evals.readers.choices import Choices
from evals.readers.drafts import Context, Draft, Message
from evals.readers.fields import folded
from evals.readers.outcomes import UnreadableError, within
from evals.readers.speakers import meaning

FORMAT = "Plain text"
_TIME = r"\d[\d/.:, TZ+-]{3,30}(?:[AaPp][Mm])?(?: [A-Z]{3,4})?"
_LABEL = re.compile(
    rf"^[ \t\ufeff]{{0,3}}"
    rf"(?:[\[(](?P<before>{_TIME})[\])] ?|(?P<bare>{_TIME})(?<=[\dMmZ]) (?:- )?)?"
    r"(?:#{1,4} |> )?[*_\[]{0,2}(?P<name>[^\W\d_][\w .'’-]{0,39}?(?: \([^\d()\n][^()\n]{0,30}\))?)"
    rf"(?: said)?[*_\]]{{0,2}}(?: [\[(](?P<after>{_TIME})[\])])?[ \xa0]?[:：](?!//)(?:\*\*|__)?"
    r"|^(?:#{1,4} |\*\*)(?P<heading>[A-Za-z ]{2,20})(?:\*\*)?$",
    re.MULTILINE,
)
_FENCED = re.compile(r"```\w*\n(?:(?!.*```).*\n)*+ *```[ \t]*$", re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_RULE = re.compile(r"^(?:-{3,}|={3,}|\*{3,}|_{3,})[ \t]*\n\s*\Z", re.MULTILINE)
_TITLE = re.compile(
    r"^[-=#* ]{0,80}(?:conversation|chat|session|transcript|dialogue)(?: id:?|:)? +#?"
    r"(?P<id>[\w-]{0,40}\d[\w-]{0,40})(?::.{0,80}|[-=#* ]*)$",
    re.MULTILINE | re.IGNORECASE,
)
# Also ordinary words, as in "Model: XR-7". They are speakers only if their side has no other.
_EVERYDAY = {"model", "client", "contact", "lead", "guest", "you", "function", "developer"}


@dataclass(repr=False)
class Prose:
    text: str


class _Label(NamedTuple):
    name: str
    when: str
    start: int
    end: int


def tidy(text: str) -> str:
    """Without a terminal's colours, or a code fence around the whole, and with one line ending."""
    text = _COLOUR.sub("", re.sub(r"\r\n?", "\n", text))
    return re.sub(r"```\w*", "", text) if _FENCED.fullmatch(text.strip()) else text


def before_speaker(text: str) -> str:
    starts = (label.start for label in _candidates(text) if meaning(label.name))
    return text[: next(starts, None)]


def is_likely(text: str) -> bool:
    names = [label.name for label in _candidates(text)]
    return _both_sides(set(names)) or 2 * len(names) > len(list(filter(None, text.split("\n"))))


def messages_in(text: str, choices: Choices) -> list[Message]:
    """The messages of a text that is known to be one conversation."""
    text = tidy(text)
    return _messages(text, _labels(text, choices), len(text))


def read(text: str, context: Context) -> Iterator[Draft]:
    labels = _labels(text, context.choices)
    line, counted = 1, 0
    for id, section, end in _sections(text, labels):
        line += text.count("\n", counted, section[0].start)
        counted = section[0].start
        position = within(context.position, f"line {line}")
        when = section[0].when if re.search(r"\d[/.-]\d\d?[/.-]\d", section[0].when) else None
        yield Draft(FORMAT, _messages(text, section, end), id, when, position=position)


def _candidates(text: str) -> Iterator[_Label]:
    # Code is blanked, keeping its length, so that "user: root" in a snippet is not a turn.
    for match in _LABEL.finditer(_FENCED.sub(lambda code: "~" * len(code[0]), text)):
        name = (match["name"] or match["heading"]).strip(" _")
        if meaning(name) or (match["name"] and len(name.split()) <= 3):
            when = match["before"] or match["bare"] or match["after"] or ""
            yield _Label(name, when, *match.span())


def _both_sides(names: set[str]) -> bool:
    roles = set(map(meaning, names))
    return "user" in roles and not roles.isdisjoint(("assistant", "agent", "human"))


def _labels(text: str, choices: Choices) -> list[_Label]:
    """The labels that are speakers, or may be and must be asked about."""
    answers = {folded(name): role for name, role in choices.speakers.items()}
    found = [label for label in _candidates(text) if answers.get(folded(label.name)) != "text"]
    counts = Counter(label.name for label in found)
    plain = {meaning(name) for name in counts if folded(name) not in _EVERYDAY}
    known = {
        n for n in counts if meaning(n) and not (folded(n) in _EVERYDAY and meaning(n) in plain)
    }
    speakers = known | {name for name in counts if folded(name) in answers}
    if not known or any(label.when for label in found if label.name in known):
        speakers |= {label.name for label in found if label.when}
    named = [n for n in counts if not meaning(n) and not n[0].islower()]
    if _both_sides(known):
        # Someone who keeps answering the user has joined in; "Note:" inside a reply has not.
        replies = Counter(b.name for a, b in pairwise(found) if meaning(a.name) == "user")
        follow_ups = {a.name for a, b in pairwise(found) if meaning(b.name) == "user"}
        follow_ups.add(found[-1].name)
        speakers |= {n for n in named if replies[n] > 1 or (replies[n] and n in follow_ups)}
    else:
        speakers |= {name for name in named if counts[name] > 1 or len(counts) <= 3}
    if not known and len(speakers) < 2:
        raise UnreadableError(
            'It is not in a known format, and its lines do not start with speakers, as in "User:".'
        )
    return [label for label in found if label.name in speakers]


def _sections(text: str, labels: list[_Label]) -> Iterator[tuple[str, list[_Label], int]]:
    """Each conversation's id, labels and end. A title parts two; so may a ruled line."""
    gaps = [(a.end, b.start) for a, b in pairwise(labels)]
    cuts = {n: cut for n, gap in enumerate(gaps, 1) if (cut := _TITLE.search(text, *gap))}
    if not cuts:
        cuts = {n: cut for n, gap in enumerate(gaps, 1) if (cut := _RULE.search(text, *gap))}
        bounds = list(pairwise([0, *cuts, len(labels)]))
        if any(len({label.name for label in labels[a:b]}) < 2 for a, b in bounds):
            cuts = {}  # The lines only set turns apart.
    title = _TITLE.search(text, 0, labels[0].start)
    for start, end in pairwise([0, *cuts, len(labels)]):
        id = title.groupdict().get("id", "") if title else ""
        title = cuts.get(end)
        yield id, labels[start:end], title.start() if title else len(text)


def _messages(text: str, labels: list[_Label], end: int) -> list[Message]:
    ends = [*(label.start for label in labels[1:]), end]
    return [
        Message(label.name, _RULE.sub("", text[label.end : stop] + "\n").strip())
        for label, stop in zip(labels, ends, strict=True)
    ]
