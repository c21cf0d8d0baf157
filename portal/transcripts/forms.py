from typing import Any

from django import forms
from django.http import QueryDict

from portal.accounts.models import Project
from portal.transcripts import queries
from portal.transcripts.editor import ConversationField
from portal.transcripts.models import Transcript
from portal.ui.forms import textarea
from portal.ui.templatetags.ui import counted

MAX_TAG_LENGTH = 50
MAX_TAGS = 30


class TagsField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        names = {" ".join(name.lower().split()) for name in super().clean(value).split(",")} - {""}
        if len(names) > MAX_TAGS or any(len(name) > MAX_TAG_LENGTH for name in names):
            raise forms.ValidationError(
                f"Give up to {MAX_TAGS} tags of up to {MAX_TAG_LENGTH} characters."
            )
        return sorted(names)


class FieldsForm(forms.Form):
    """The fields that some metrics need."""

    scenario = forms.CharField(
        required=False, max_length=4000, widget=textarea(2), help_text="What the user came for."
    )
    chatbot_role = forms.CharField(
        required=False, max_length=4000, widget=textarea(2), help_text="Who the bot is meant to be."
    )
    expected_outcome = forms.CharField(
        required=False, max_length=4000, widget=textarea(2), help_text="How it should end."
    )

    def filled_fields(self) -> dict[str, str]:
        return {name: text for name in FieldsForm.base_fields if (text := self.cleaned_data[name])}


class AnnotationForm(FieldsForm):
    tags = TagsField(required=False, help_text="Separated by commas.")

    field_order = ["tags"]


class CommentForm(forms.Form):
    text = forms.CharField(label="Comment", max_length=10_000, widget=textarea(2))
    turn = forms.TypedChoiceField(label="About", required=False, coerce=int, empty_value=None)

    def __init__(self, *args: Any, transcript: Transcript) -> None:
        super().__init__(*args)
        turns = [(index, f"Turn {index + 1}") for index in range(transcript.turn_count)]
        self.fields["turn"].choices = [("", "The whole transcript"), *turns]  # type: ignore[attr-defined]


class WriteForm(forms.Form):
    def __init__(self, *args: Any, original: Transcript | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["conversation"] = ConversationField(original=original)


class SettingsForm(FieldsForm):
    score_humans = forms.BooleanField(
        required=False,
        label="Score what human agents say too",
        help_text="Otherwise their turns are only context for judging the bot.",
    )
    retention_days = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=36_500,
        label="Delete transcripts after this many days",
        help_text="Counted from the conversation's date, or from its import if it has none. "
        "Their results, comments and copies go too. Leave it empty to keep them.",
    )
    confirmed = forms.BooleanField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict | None, *, project: Project) -> None:
        self.project, self.settings = project, queries.settings_of(project)
        initial = {
            name: getattr(self.settings, name) for name in ("score_humans", "retention_days")
        }
        super().__init__(data, initial=self.settings.fields | initial)

    def clean(self) -> None:
        days = self.cleaned_data.get("retention_days")
        if not days or days == self.settings.retention_days or self.cleaned_data["confirmed"]:
            return
        if expired := queries.older_than(self.project, days).count():
            self["confirmed"].label = f"Yes, delete {counted(expired, 'transcript')} for good"
            self.fields["confirmed"].widget = forms.CheckboxInput()
            self.add_error("retention_days", "Some transcripts are older than that. Confirm below.")
