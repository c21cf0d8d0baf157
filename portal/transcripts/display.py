"""Lays a conversation out for the one transcript component."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from evals.conversation import Turn
from evals.result import Evidence
from evals.sanitizer.placeholders import PLACEHOLDER
from portal.transcripts.search import Search, searched_texts

Span = tuple[int, int]

ALWAYS_WHOLE = 12  # A conversation of up to this many turns is never folded.
FEWEST_SHOWN = 9
SHORTEST_FOLD = 3
SNIPPET_BEFORE, SNIPPET_AFTER = 50, 150


def marked(text: str, spans: Collection[Span] = ()) -> SafeString:
    """The text as HTML, with placeholders as chips and the spans in <mark>."""
    chips = dict(match.span() for match in PLACEHOLDER.finditer(text))
    depth_change = defaultdict[int, int](int)
    for start, end in spans:
        depth_change[start] += 1
        depth_change[end] -= 1
    html, depth, chip_end = [], 0, 0
    for start, end in pairwise(sorted({0, len(text), *depth_change, *chips, *chips.values()})):
        was_marked, depth = depth > 0, depth + depth_change.get(start, 0)
        chip_end = chips.get(start, chip_end)
        if was_marked != (depth > 0):
            html.append("</mark>" if was_marked else "<mark>")
        piece = escape(text[start:end])
        html.append(f'<span class="chip">{piece}</span>' if start < chip_end else piece)
    return mark_safe("".join(html) + "</mark>" * (depth > 0))


def snippet(turns: Sequence[Turn], search: Search) -> SafeString | None:
    """The words around the first match."""
    for text in (text for turn in turns for text in searched_texts(turn)):
        for start, end in search.find(text):
            cut = max(start - SNIPPET_BEFORE, 0)
            words = "…" * bool(cut) + text[cut : end + SNIPPET_AFTER]
            return marked(words, list(search.find(words)))
    return None


def matches(turns: Sequence[Turn], search: Search) -> list[Evidence]:
    return [
        Evidence(turn=index, part=part, span=span)
        for index, turn in enumerate(turns)
        if turn.role != "system"
        for part, text in enumerate(turn.parts)
        for span in search.find(text)
    ]


@dataclass(frozen=True)
class Part:
    html: SafeString
    title: str = ""  # A part with a title is folded beneath it,
    is_open: bool = False  # unless something in it is marked.


@dataclass(frozen=True)
class ShownTurn:
    number: int
    role: str
    speaker: str
    parts: list[Part]
    is_marked: bool
    lacks_something: bool


@dataclass(frozen=True)
class Stretch:
    turns: list[ShownTurn]
    is_folded: bool


def lay_out(
    turns: Sequence[Turn],
    evidence: Iterable[Evidence],
    *,
    unfold: bool,
    already_read: Collection[Turn] = (),
) -> list[Stretch]:
    """`unfold` opens everything, but for what is folded in a turn that was read before."""
    marks = defaultdict[int, list[Evidence]](list)
    for each in evidence:
        marks[each.turn].append(each)
    shown = [
        _show(index, turn, marks.get(index, []), unfold and turn not in already_read)
        for index, turn in enumerate(turns)
    ]
    if unfold or not marks or len(turns) <= ALWAYS_WHOLE:
        return [Stretch(shown, is_folded=False)]
    near = _around(marks, len(turns))
    runs = [(far, list(run)) for far, run in groupby(shown, lambda turn: turn.number not in near)]
    return [Stretch(run, is_folded=far and len(run) >= SHORTEST_FOLD) for far, run in runs]


def _around(marks: Collection[int], count: int) -> set[int]:
    """The numbers of the turns to show. More of what led up to a mark than of what followed."""
    near: set[int] = set()
    reach = 0
    while len(near) < FEWEST_SHOWN:
        reach += 1
        around = (range(index - 2 * reach, index + reach + 1) for index in marks)
        near = {index + 1 for each in around for index in each if 0 <= index < count}
    return near


def _show(index: int, turn: Turn, marks: list[Evidence], unfold: bool) -> ShownTurn:
    titles = [
        {"system": "System prompt", "tool": f"Result of {turn.name or 'a tool'}"}.get(
            turn.role, ""
        ),
        *(f"Calls {call.name}" for call in turn.tool_calls),
        *(f"Retrieved passage {n}" for n, _ in enumerate(turn.retrieval_context, 1)),
    ]
    parts = []
    for part, (title, text) in enumerate(zip(titles, turn.parts, strict=True)):
        spans = [mark.span for mark in marks if mark.part == part and mark.span]
        if text or title:
            parts.append(Part(marked(text, spans), title, is_open=unfold or bool(spans)))
    return ShownTurn(
        number=index + 1,
        role="human" if turn.human else turn.role,
        speaker=turn.speaker,
        parts=parts,
        is_marked=bool(marks),
        lacks_something=any(mark.span is None for mark in marks),
    )
