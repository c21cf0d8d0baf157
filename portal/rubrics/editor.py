"""Form fields for any kind of rubric, built from the titles and types that the kind declares."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from django import forms

from evals.rubric import Filter, Rubric
from portal.ui.forms import LinesField, textarea

FILTER_FIELDS = tuple(Filter.model_fields)
SCOPE_FIELDS = ("applies_when", *FILTER_FIELDS)
LONGEST_SINGLE_LINE = 300
WORDS = {"must_say": "must say one of them", "must_not_say": "must say none of them"}


class PairsField(LinesField):
    def clean(self, value: Any) -> Any:
        pairs = [re.split(r"\s*[:=]\s*", line, maxsplit=1) for line in super().clean(value)]
        if any(len(pair) != 2 for pair in pairs):
            raise forms.ValidationError("Write each line as name: value.")
        return dict(pairs)


class BandsField(LinesField):
    def clean(self, value: Any) -> Any:
        bands = []
        for line in super().clean(value):
            if not (
                match := re.fullmatch(r"(\d\d?)(?:\s*(?:-|–|to)\s*(\d\d?))?\s*[:=]?\s*(.+)", line)
            ):
                raise forms.ValidationError("Write each line like this: 0-3: Confirms nothing.")
            bands.append({"low": match[1], "high": match[2] or match[1], "means": match[3]})
        return bands


@cache
def _properties(kind: type[Rubric]) -> dict[str, dict[str, Any]]:
    """The kind's own fields, then those that say when it applies."""
    own, scope = (model.model_json_schema()["properties"] for model in (kind, Filter))
    shown = {name: each for name, each in own.items() if name != "only_if" and "const" not in each}
    return dict(sorted((shown | scope).items(), key=lambda item: item[0] in SCOPE_FIELDS))


def fields_for(kind: type[Rubric]) -> dict[str, forms.Field]:
    return {name: _field(schema) for name, schema in _properties(kind).items()}


def _field(schema: Mapping[str, Any]) -> forms.Field:
    options: dict[str, Any] = {
        "label": schema["title"],
        "help_text": schema.get("description", ""),
        "initial": schema.get("default") or None,
        "required": "default" not in schema,
    }
    match schema.get("anyOf", [schema])[0]:
        case {"enum": values}:
            return forms.ChoiceField(choices=_choices(values), widget=forms.RadioSelect, **options)
        case {"items": {"enum": values}}:
            boxes = forms.CheckboxSelectMultiple({"class": "inline"})
            return forms.MultipleChoiceField(choices=_choices(values), widget=boxes, **options)
        case {"items": {"$ref": _}}:
            options["help_text"] += " One to a line, as 0-3: text."
            return BandsField(**options)
        case {"type": "array", "items": items}:
            rows = 5 if items["maxLength"] > LONGEST_SINGLE_LINE else 2
            options["help_text"] += " One to a line."
            return LinesField(rows=rows, **options)
        case {"type": "object"}:
            return PairsField(rows=2, **options)
        case {"type": "boolean"}:
            return forms.BooleanField(**options)
        case {"type": "number" | "integer"}:
            widget = forms.TextInput({"inputmode": "decimal", "class": "short"})
            options["required"] = True
            return forms.CharField(widget=widget, **options)
        case {"maxLength": int(longest)} if longest > LONGEST_SINGLE_LINE:
            return forms.CharField(widget=textarea(2), **options)
    return forms.CharField(**options)


def _choices(values: list[str]) -> list[tuple[str, str]]:
    return [(value, WORDS.get(value, value.replace("_", " "))) for value in values]


def initial_for(definition: Rubric) -> dict[str, Any]:
    stored = definition.model_dump(mode="json")
    values = stored | stored["only_if"]
    return {name: _typed(values[name]) for name in _properties(type(definition))}


def _typed(value: Any) -> Any:
    match value:
        case {"low": low, "high": high, "means": means}:
            return " ".join(f"{low}-{high}: {means}".split())
        case dict():
            return [f"{name}: {each}" for name, each in value.items()]
        case list():
            return [" ".join(_typed(each).split()) for each in value]
    return value


def definition_from(kind: type[Rubric], cleaned: Mapping[str, Any], base: Rubric | None) -> Rubric:
    """A field that reads as it did in `base` keeps its exact value. Raises pydantic's errors."""
    values = {
        name: value.replace("\r\n", "\n") or None if isinstance(value, str) else value
        for name, value in cleaned.items()
        if name in _properties(kind)
    }
    if base:
        stored, shown = base.model_dump(mode="json"), initial_for(base)
        stored |= stored["only_if"]
        values |= {
            n: stored[n] for n in shown.keys() & values.keys() if _typed(values[n]) == shown[n]
        }
    only_if = {name: values.pop(name) for name in FILTER_FIELDS}
    return kind.model_validate(values | {"only_if": only_if})
