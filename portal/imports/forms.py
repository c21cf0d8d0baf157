from collections.abc import Sequence
from io import BytesIO
from typing import Any

from django import forms

from evals.readers import Question
from portal.accounts.models import Project
from portal.datasets.forms import DatasetNameField
from portal.imports.models import Upload
from portal.imports.spool import spool
from portal.ui.forms import textarea


class ImportForm(forms.Form):
    pasted = forms.CharField(
        label="Or paste conversations",
        required=False,
        strip=False,
        widget=textarea(
            5,
            placeholder="User: Can you come on Friday after 4 PM?\nAssistant: Friday is booked.",
            spellcheck="false",
            autocomplete="off",
        ),
    )
    dataset_name = DatasetNameField()

    def __init__(self, *args: Any, uploads: list[Upload], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.uploads = uploads

    def clean(self) -> None:
        if not (self.uploads or self.cleaned_data.get("pasted", "").strip()):
            raise forms.ValidationError("Choose a file, or paste some conversations.")

    def all_uploads(self, project: Project) -> list[Upload]:
        pasted = self.cleaned_data["pasted"]
        return self.uploads + ([spool(project, BytesIO(pasted.encode()))] if pasted.strip() else [])


class AnswersForm(forms.Form):
    """Nothing is chosen beforehand, because a role is never guessed."""

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__()
        for question in questions:
            self.fields[f"answer:{question.key}"] = forms.ChoiceField(
                label=question.prompt,
                choices=[(f"={option.value}", option.label) for option in question.options],
                widget=forms.RadioSelect({"class": "inline"}),
            )

    @staticmethod
    def answers_in(data: dict[str, Any]) -> dict[str, str]:
        # The sign lets an empty value, which means "no such column", count as an answer.
        return {
            name.removeprefix("answer:"): value.removeprefix("=")
            for name, value in data.items()
            if name.startswith("answer:")
        }
