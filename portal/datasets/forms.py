import random
from typing import Any

from django import forms

from evals.exports import FORMATS
from portal.accounts.models import Project
from portal.accounts.names import MAX_LENGTH, slug_of
from portal.transcripts.queries import metadata_facets


class DatasetNameField(forms.CharField):
    """Pages that show it also render the list that it suggests from."""

    def __init__(self) -> None:
        super().__init__(
            label="Dataset",
            max_length=MAX_LENGTH,
            validators=[slug_of],  # type: ignore[list-item]
            widget=forms.TextInput({"list": "datasets", "autocomplete": "off"}),
            help_text="Name a new dataset, or pick one to add to.",
        )


class AddForm(forms.Form):
    name = DatasetNameField()
    size = forms.IntegerField(
        label="Sample size",
        required=False,
        min_value=1,
        help_text="Leave it empty to add them all.",
    )
    stratum = forms.ChoiceField(
        label="Keep the proportions of",
        required=False,
        help_text="Each value of this metadata gets its share of the sample.",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=10**9,
        initial=lambda: random.randrange(10_000),
        help_text="The same seed draws the same sample again.",
    )

    def __init__(self, *args: Any, project: Project) -> None:
        super().__init__(*args)
        keys = [(key, key) for key in metadata_facets(project)]
        self.fields["stratum"].choices = [("", "Nothing: plain random"), *keys]  # type: ignore[attr-defined]


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        choices={name: export.label for name, export in FORMATS.items()},
        initial="jsonl",
        widget=forms.RadioSelect,
    )
