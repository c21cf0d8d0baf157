import re
from typing import Any

import pydantic
from django import forms
from django.core.validators import RegexValidator
from django.http import QueryDict

from evals.sanitizer.placeholders import PLACEHOLDER
from evals.scripts.bot import slots_in
from evals.scripts.files import in_words
from evals.scripts.script import Script, TestValues
from portal.accounts.models import Project
from portal.judges.addresses import clean_address
from portal.judges.fields import JudgeForm
from portal.rubrics.queries import runnable_versions
from portal.ui.forms import LinesField, textarea

STEP_FIELDS = ("user", "says", "never_says", "judged")


class ValuesField(LinesField):
    def __init__(self) -> None:
        help_text = "Invented values that the bot knows, one to a line, such as ORDER_1 = A-10023."
        super().__init__(label="Test values", rows=3, help_text=help_text)

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict):
            return "\n".join(f"{name.strip('<>')} = {text}" for name, text in value.items())
        return value

    def clean(self, value: Any) -> dict[str, str]:  # type: ignore[override]
        pairs = [re.split(r"\s*[=:]\s*", line, maxsplit=1) for line in super().clean(value)]
        try:
            return TestValues(
                values={name: text[0] for name, *text in pairs if text != [""]}
            ).values
        except (pydantic.ValidationError, IndexError):
            raise forms.ValidationError(
                "Write each as ORDER_1 = A-10023, or PERSON_1 = Sam Lee."
            ) from None


class ScriptForm(forms.Form):
    """Its turns are parallel lists in the request, as rows are added and removed in the browser."""

    name = forms.CharField(max_length=100)
    goal = forms.CharField(label="What the user wants", max_length=4000, widget=textarea(2))
    values = ValuesField()
    base = forms.IntegerField(widget=forms.HiddenInput, required=False)

    def __init__(self, data: QueryDict | None, *, start: dict[str, Any]) -> None:
        self.steps = [
            {name: "\n".join(v) if isinstance(v, list) else v for name, v in step.items()}
            for step in start.get("turns") or [{}]
        ]
        if data:
            rows = zip(*map(data.getlist, STEP_FIELDS), strict=False)
            self.steps = [dict(zip(STEP_FIELDS, row, strict=True)) for row in rows] or [{}]
        said = " ".join(step.get("user", "") for step in self.steps)
        blanks = dict.fromkeys((found[0] for found in PLACEHOLDER.finditer(said)), "")
        super().__init__(data, initial=start | {"values": blanks | start.get("values", {})})

    def clean(self) -> None:
        if self.errors:
            return
        given = {name: self.cleaned_data[name] for name in ("name", "goal", "values")}
        typed = [{k: v.replace("\r\n", "\n") for k, v in step.items()} for step in self.steps]
        try:
            self.definition = Script(**given, turns=[s for s in typed if any(s.values())])
        except pydantic.ValidationError as error:
            problem = error.errors()[0]
            place = f"Exchange {problem['loc'][1] + 1}: " if problem["loc"][2:] else ""  # type: ignore[operator]
            raise forms.ValidationError(f"{place}{in_words(problem)}.") from None


class _OptionalJSONField(forms.JSONField):
    def prepare_value(self, value: object) -> str:
        return "" if value is None else super().prepare_value(value)


class BotForm(forms.Form):
    name = forms.CharField(max_length=100)
    version = forms.CharField(
        max_length=100, initial="1", help_text="A label, which each run can change."
    )
    url = forms.CharField(label="Address", max_length=2000)
    key = forms.CharField(
        required=False,
        max_length=4000,
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text="Stored encrypted. Empty keeps the stored one, unless the address changes.",
    )
    model = forms.CharField(
        required=False,
        max_length=200,
        help_text="For an OpenAI-compatible bot, whose address ends in /v1. "
        "For any other, leave this empty and describe it below.",
    )
    request = _OptionalJSONField(
        label="The request, as JSON",
        required=False,
        widget=textarea(3, placeholder='{"text": "{{message}}", "session": "{{session}}"}'),
        help_text="{{message}} is the user's turn, {{messages}} all turns so far, "
        "and {{session}} an id for the conversation.",
    )
    reply_path = forms.CharField(
        label="Where the reply is",
        required=False,
        max_length=200,
        help_text="Such as output.0.text.",
    )
    session_path = forms.CharField(
        label="Where the session's id is",
        required=False,
        max_length=200,
        help_text="Only if the bot makes the id.",
    )
    key_header = forms.CharField(
        label="The key's header",
        initial="Authorization",
        validators=[RegexValidator(r"^[A-Za-z0-9-]{1,100}\Z")],
    )
    timeout = forms.IntegerField(
        label="Seconds to wait for a reply", initial=60, min_value=1, max_value=600
    )

    def clean_url(self) -> str:
        typed: str = self.cleaned_data["url"]
        address = clean_address(typed)
        return address if self.data.get("model", "").strip() else typed

    def clean(self) -> None:
        given = self.cleaned_data.get
        if not (self.errors or given("model")):
            if not slots_in(given("request")) - {"session"}:
                self.add_error(
                    "request", "Give a model above, or a request that holds {{message}}."
                )
            if not given("reply_path"):
                self.add_error("reply_path", "Say where in the bot's answer its reply is.")


class _BotAndJudgeForm(JudgeForm):
    def __init__(self, *args: Any, project: Project, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["bot"] = forms.ModelChoiceField(project.bots.all(), empty_label=None)
        if not self.has_judges:
            self.fields["judge"].widget = forms.HiddenInput()


class PlayForm(_BotAndJudgeForm):
    bot_version = forms.CharField(
        label="Its version now",
        required=False,
        max_length=100,
        help_text="Empty keeps its last label.",
    )

    def __init__(self, *args: Any, project: Project, **options: Any) -> None:
        super().__init__(*args, project=project, **options)
        offered = {str(version.pk): version for version in runnable_versions(project)}
        self.fields["scripts"] = forms.ModelMultipleChoiceField(
            project.scripts.all(), widget=forms.CheckboxSelectMultiple
        )
        self.fields["also"] = forms.TypedMultipleChoiceField(
            label="Also score each whole conversation by",
            choices=offered,
            coerce=offered.get,
            required=False,
            widget=forms.CheckboxSelectMultiple if offered else forms.MultipleHiddenInput,
        )
        self.order_fields(["bot", "bot_version", "scripts", "also"])


class SimulationForm(_BotAndJudgeForm):
    goal = forms.CharField(label="What the user wants", max_length=4000, widget=textarea(2))
    persona = forms.CharField(
        label="Who they are",
        max_length=4000,
        widget=textarea(2),
        help_text="Such as: terse, and changes their mind.",
    )
    values = ValuesField()
    max_turns = forms.IntegerField(label="Most user turns", initial=8, min_value=1, max_value=30)
    total = forms.IntegerField(label="Conversations", initial=5, min_value=1, max_value=100)

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["judge"].label = "The model that plays the user"
        self.order_fields(["bot"])


class UploadForm(forms.Form):
    file = forms.FileField(
        help_text="YAML, as Export writes it. A script replaces one of the same name."
    )
