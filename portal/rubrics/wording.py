"""A rubric's definition as the texts that people read, type, compare and merge."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from evals.rubric import Rubric
from portal.rubrics.editor import fields_for, initial_for


@dataclass(frozen=True)
class Line:
    name: str
    title: str
    text: str


def lines_of(definition: Rubric) -> list[Line]:
    values = initial_for(definition)
    return [
        Line(name, str(field.label), text)
        for name, field in fields_for(type(definition)).items()
        if (text := _as_text(values[name], dict(getattr(field, "choices", ()))))
    ]


def _as_text(value: Any, labels: Mapping[str, str]) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    items = value if isinstance(value, list) else [value]
    return "\n".join(labels.get(item, str(item)) for item in items if item is not None)


@dataclass(frozen=True)
class Change:
    name: str
    title: str
    html: SafeString


def changes_between(before: Rubric, after: Rubric) -> list[Change]:
    old, new = ({line.name: line for line in lines_of(each)} for each in (before, after))
    changes = []
    if type(before) is not type(after):
        changes.append(Change("label", "Kind", word_diff(before.label, after.label)))
    for name, line in (old | new).items():
        texts = [side[name].text if name in side else "" for side in (old, new)]
        if texts[0] != texts[1]:
            changes.append(Change(name, line.title, word_diff(*texts)))
    return changes


def word_diff(before: str, after: str) -> SafeString:
    old, new = (re.findall(r"\w+(?:[.']\w+)* ?|\W ?", text) for text in (before, after))
    pieces = []
    matcher = SequenceMatcher(a=list(map(_bare, old)), b=list(map(_bare, new)))
    for operation, i, j, k, m in matcher.get_opcodes():
        removed, added = "".join(old[i:j]), "".join(new[k:m])
        if operation == "equal":
            pieces.append(format_html("{}", added))
            continue
        if removed:
            pieces.append(format_html("<del>{}</del>", removed))
        if added:
            pieces.append(format_html("<ins>{}</ins>", added))
    return format_html_join("", "{}", ((piece,) for piece in pieces))


def _bare(word: str) -> str:
    return word.rstrip(" ")


def merge(base: Rubric, theirs: Rubric, mine: Rubric) -> tuple[dict[str, Any], list[str]]:
    """Form values with both sets of changes, and the fields where they clash and mine stand."""
    was, other, merged = initial_for(base), initial_for(theirs), initial_for(mine)
    clashes = []
    for name in merged.keys() & other.keys():
        if other[name] in (was.get(name), merged[name]):
            continue
        if merged[name] == was.get(name):
            merged[name] = other[name]
        elif (lines := _merge_lines(was.get(name), other[name], merged[name])) is not None:
            merged[name] = lines
        else:
            clashes.append(name)
    return merged, clashes


def _merge_lines(base: Any, *sides: Any) -> list[str] | None:
    if not isinstance(base, list):
        return None
    edits = sorted({edit for side in sides for edit in _edits(base, side)})
    if any(later[0] < earlier[1] for earlier, later in pairwise(edits)):
        return None
    merged = list(base)
    for start, end, lines in reversed(edits):
        merged[start:end] = lines
    return merged


def _edits(base: list[str], side: list[str]) -> Iterator[tuple[int, int, tuple[str, ...]]]:
    for operation, i, j, k, m in SequenceMatcher(a=base, b=side).get_opcodes():
        if operation != "equal":
            yield i, j, tuple(side[k:m])
