import re
from collections.abc import Iterator
from typing import Any

import pydantic
from django import forms
from django.http import QueryDict

from evals.rubric import Rubric as Definition
from evals.rubric import explain
from portal.accounts.models import Project
from portal.accounts.names import MAX_LENGTH
from portal.rubrics import editor
from portal.rubrics.models import APPROVING_ROLES, Expectation
from portal.transcripts.forms import WriteForm
from portal.transcripts.models import Transcript
from portal.ui.forms import textarea


class RubricForm(forms.Form):
    name = forms.CharField(max_length=MAX_LENGTH)
    note = forms.CharField(label="What changed, and why", required=False, max_length=300)
    base = forms.IntegerField(required=False, widget=forms.HiddenInput)

    FOLDED = {
        "When it applies": editor.SCOPE_FIELDS,
        "Score bands, policy and what the judge sees": ("bands", "policy", "sees"),
    }

    def __init__(
        self,
        data: QueryDict | None,
        *,
        kind: type[Definition],
        start: Definition | None,
        **initial: Any,
    ) -> None:
        super().__init__(data, initial=(editor.initial_for(start) if start else {}) | initial)
        self.kind, self.start = kind, start
        self.own_fields = editor.fields_for(kind)
        self.fields |= self.own_fields

    def clean(self) -> None:
        if self.errors:
            return
        try:
            self.definition = editor.definition_from(self.kind, self.cleaned_data, self.start)
        except pydantic.ValidationError as error:
            for problem in error.errors():
                name = next((str(n) for n in problem["loc"] if n in self.own_fields), None)
                _, _, cause = explain(problem).partition(" ")
                self.add_error(name, f"{cause}." if cause[0].isupper() else f"This {cause}.")

    @property
    def essentials(self) -> list[forms.BoundField]:
        folded = {name for names in self.FOLDED.values() for name in names}
        return [self[name] for name in self.own_fields if name not in folded]

    @property
    def folded_sections(self) -> Iterator[tuple[str, list[forms.BoundField], bool]]:
        """Each is open if something in it is set or wrong."""
        for title, names in self.FOLDED.items():
            if shown := [self[name] for name in names if name in self.own_fields]:
                is_set = (f.errors or (f.value() or None) != f.field.initial for f in shown)
                yield title, shown, any(is_set)


class TurnsField(forms.CharField):
    """Turn numbers, which people count from 1."""

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(str(turn + 1) for turn in value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[int]:
        turns = set[int]()
        for first, last in re.findall(r"(\d{1,4})(?:\s*[-–]\s*(\d{1,4}))?", super().clean(value)):
            turns.update(range(int(first) - 1, int(last or first)))
        if min(turns, default=0) < 0 or (value and value.strip() and not turns):
            raise forms.ValidationError("Give turn numbers from 1, such as 3, 4.")
        return sorted(turns)


class TurnsForm(forms.Form):
    turns = TurnsField(
        label="Turns that prove it",
        required=False,
        max_length=2000,
        help_text="Click them in the conversation, or type their numbers, such as 3, 4.",
        widget=forms.TextInput({"data-picks-turns": True, "autofocus": True}),
    )

    def __init__(self, *args: Any, transcript: Transcript, **options: Any) -> None:
        super().__init__(*args, **options)
        self.transcript = transcript

    def clean_turns(self) -> list[int]:
        turns: list[int] = self.cleaned_data["turns"]
        if turns and turns[-1] >= (count := self.transcript.turn_count):
            raise forms.ValidationError(f"The conversation has only {count} turns.")
        return turns


class VerdictForm(forms.Form):
    expect = forms.ChoiceField(
        label="The verdict that it must get",
        choices=Expectation.choices,
        widget=forms.RadioSelect({"class": "inline"}),
    )
    note = forms.CharField(label="Why", required=False, max_length=4000, widget=textarea(2))
    evidence_turns = TurnsField(
        label="Turns that prove it",
        required=False,
        max_length=200,
        help_text="Such as 3, 4.",
        widget=forms.TextInput({"data-picks-turns": True}),
    )

    @property
    def verdict(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in VerdictForm.base_fields}


class ExampleForm(WriteForm, VerdictForm):
    def changes_words_of(self, transcript: Transcript) -> bool:
        typed, stored = (
            [turn.model_copy(update={"content": " ".join(turn.content.split())}) for turn in turns]
            for turns in (self.cleaned_data["conversation"].turns, transcript.turns)
        )
        return typed != stored


class TranscriptExampleForm(VerdictForm):
    def __init__(self, *args: Any, project: Project, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        rubrics = project.rubrics.filter(is_retired=False)
        self.fields["rubric"] = forms.ModelChoiceField(
            rubrics, to_field_name="slug", empty_label=None
        )
        self.order_fields(["rubric"])


class RemarkForm(forms.Form):
    text = forms.CharField(required=False, max_length=10_000)
    suggestion = forms.CharField(required=False, max_length=4000)

    def __init__(self, *args: Any, wording: str = "") -> None:
        super().__init__(*args)
        self.wording = wording  # What a suggestion would replace.

    def clean_suggestion(self) -> str:
        suggestion = " ".join(self.cleaned_data["suggestion"].split())
        return (
            "" if not self.wording or suggestion == " ".join(self.wording.split()) else suggestion
        )

    def clean(self) -> None:
        if not (self.errors or any(self.cleaned_data.values())):
            raise forms.ValidationError("Write a comment, or suggest other wording.")


class FileForm(forms.Form):
    file = forms.FileField(required=False, widget=forms.FileInput({"accept": ".yaml,.yml,.json"}))
    pasted = forms.CharField(
        label="Or paste YAML", required=False, strip=False, widget=textarea(12, spellcheck="false")
    )

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["file"] or self.cleaned_data["pasted"].strip()):
            raise forms.ValidationError("Choose a file of up to 20 MB, or paste a rubric.")

    @property
    def content(self) -> bytes:
        file = self.cleaned_data["file"]
        return bytes(file.read() if file else self.cleaned_data["pasted"].encode())


class ApprovalRuleForm(forms.Form):
    roles = forms.MultipleChoiceField(
        label="A version needs approval from",
        required=False,
        choices=[(role.value, role.label) for role in APPROVING_ROLES],
        widget=forms.CheckboxSelectMultiple,
        help_text="A different person for each. With none ticked, any one member approves alone.",
    )
