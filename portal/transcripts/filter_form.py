"""The filter bar. Its state lives in the URL, and a selection is just one more filter."""

from dataclasses import fields
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from portal.accounts.models import Project
from portal.datasets.models import Dataset
from portal.datasets.queries import members
from portal.transcripts import queries
from portal.transcripts.filters import Criteria
from portal.transcripts.models import Transcript

LARGEST_NUMBER = 2**31 - 1


class IdsField(forms.TypedMultipleChoiceField):
    def valid_value(self, value: str) -> bool:
        return value.isdecimal() and len(value) < 18


def _count(label: str) -> forms.IntegerField:
    return forms.IntegerField(label=label, required=False, min_value=0, max_value=LARGEST_NUMBER)


def _day(label: str) -> forms.DateField:
    return forms.DateField(label=label, required=False, widget=forms.DateInput({"type": "date"}))


class FilterForm(forms.Form):
    q = forms.CharField(label="Search", required=False, max_length=300)
    dataset = forms.ModelChoiceField(
        Dataset.objects.none(), required=False, to_field_name="slug", empty_label="Any dataset"
    )
    revision = _count("Revision")
    tag = forms.CharField(required=False, widget=forms.Select)
    key = forms.CharField(label="Metadata", required=False, strip=False, widget=forms.Select)
    value = forms.CharField(
        label="Value", required=False, widget=forms.TextInput({"list": "values"})
    )
    since = _day("From")
    until = _day("To")
    min_turns = _count("Fewest turns")
    max_turns = _count("Most turns")
    review = forms.ChoiceField(
        label="Redaction",
        required=False,
        choices={
            "": "Any review state",
            "unreviewed": "Not reviewed",
            "held": "Held for review",
            "reviewed": "Reviewed",
        },
    )
    handed_off = forms.NullBooleanField(
        label="Handed off",
        required=False,
        widget=forms.Select(
            choices={"": "Either", "true": "To a human agent", "false": "The bot alone"}.items()
        ),
    )
    id = IdsField(required=False, coerce=int)

    FOLDED = ("key", "value", "since", "until", "min_turns", "max_turns", "handed_off", "revision")

    def __init__(self, data: QueryDict, *, project: Project) -> None:
        super().__init__(data)
        self.project = project
        self.fields["dataset"].queryset = project.datasets.all()  # type: ignore[attr-defined]

    def offer_choices(self) -> list[str]:
        """Fill the menus, and return the values to suggest for the chosen metadata key."""
        facets = queries.metadata_facets(self.project)
        menus = {"tag": ("Any tag", queries.tag_names(self.project)), "key": ("Any", list(facets))}
        for name, (blank, known) in menus.items():
            offered = dict.fromkeys(filter(None, [*known, self.data.get(name)]))
            self.fields[name].widget.choices = [("", blank), *((each, each) for each in offered)]
        return facets.get(self.data.get("key", ""), [])

    @property
    def criteria(self) -> Criteria:
        given = self.cleaned_data if self.is_valid() else {}
        return Criteria(**{f.name: given[f.name] for f in fields(Criteria) if f.name in given})

    @property
    def chosen_dataset(self) -> Dataset | None:
        return self.cleaned_data["dataset"] if self.is_valid() else None

    @property
    def given(self) -> dict[str, Any]:
        return {name: self[name].data for name in self.fields if self[name].data}

    @property
    def description(self) -> str:
        parts = [
            f"{self[name].label.lower()}: {value}"
            if name != "id"
            else f"{len(value)} picked by hand"
            for name, value in self.given.items()
        ]
        return "; ".join(parts) or "all transcripts"

    @property
    def menus(self) -> list[forms.BoundField]:
        return [self[name] for name in ("dataset", "tag", "review")]

    @property
    def folded(self) -> list[forms.BoundField]:
        return [self[name] for name in self.FOLDED if name != "revision" or name in self.given]

    @property
    def has_folded_filters(self) -> bool:
        return any(name in self.given for name in self.FOLDED)

    def transcripts(self) -> QuerySet[Transcript]:
        if not self.is_valid():
            return Transcript.objects.none()  # A mistyped filter must never widen a bulk action.
        dataset, revision = self.chosen_dataset, self.cleaned_data["revision"]
        among = members(dataset, revision) if dataset else queries.listed(self.project)
        return self.criteria.narrow(self.project, among)
