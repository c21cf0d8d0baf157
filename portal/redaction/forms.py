import pydantic
from django import forms
from django.http import QueryDict

from evals.conversation import RawConversation, Turn
from evals.sanitizer.placeholders import LABELS, Kind
from evals.sanitizer.policy import Policy
from portal.transcripts.models import TranscriptSettings
from portal.ui.forms import LinesField, textarea

KINDS = {kind.value: label for kind, label in LABELS.items() if kind != Kind.CUSTOM}


class RemovalForm(forms.Form):
    value = forms.CharField(
        label="Missed text",
        max_length=1000,
        widget=forms.TextInput({"autocomplete": "off", "placeholder": "Select it, or type it"}),
    )
    kind = forms.TypedChoiceField(
        label="What it is", choices=KINDS | {Kind.CUSTOM.value: "Something else"}, coerce=Kind
    )


class PolicyForm(forms.Form):
    kinds = forms.MultipleChoiceField(
        label="Remove",
        required=False,
        choices=KINDS,
        widget=forms.CheckboxSelectMultiple({"class": "columns"}),
    )
    patterns = LinesField(
        label="Your own identifiers",
        help_text=r"Regular expressions, one to a line, such as TCK-\d{6}.",
    )
    always_remove = LinesField(
        help_text="Terms, one to a line, such as a code name. The list is stored as you type it."
    )
    always_keep = LinesField(
        help_text="Terms, one to a line, such as your bot's name or your support address."
    )
    require_review = forms.BooleanField(
        required=False,
        label="Require a review of every transcript",
        help_text="No judge or export sees a transcript until someone marks it as reviewed.",
    )
    sample = forms.CharField(
        label="Text to try",
        required=False,
        max_length=20_000,
        widget=textarea(4, autocomplete="off"),
        help_text="It is sanitized by the policy as it stands on this page, and is not stored.",
    )

    def __init__(self, data: QueryDict | None, *, settings: TranscriptSettings) -> None:
        policy = Policy.model_validate(settings.policy).model_dump(mode="json")
        super().__init__(data, initial=policy | {"require_review": settings.require_review})

    def clean(self) -> None:
        if self.errors:
            return
        given = {
            name: value for name, value in self.cleaned_data.items() if name in Policy.model_fields
        }
        try:
            self.policy = Policy.model_validate(given | {"kinds": [*given["kinds"], Kind.CUSTOM]})
        except pydantic.ValidationError as error:
            for problem in error.errors():
                name, *place = problem["loc"]
                line = f"“{problem['input'][:60]}”: " if place else ""
                self.add_error(str(name), line + problem["msg"].removeprefix("Value error, "))

    @property
    def sample_conversation(self) -> RawConversation:
        return RawConversation(turns=(Turn(role="user", content=self.cleaned_data["sample"]),))
