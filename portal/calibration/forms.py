import re
from typing import Any

from django import forms
from django.http import QueryDict

from evals.verdicts import Verdict
from portal.accounts.models import Project
from portal.accounts.queries import reviewers
from portal.calibration.models import RATER_RULES, TURN_RULES, VERDICTS, Question
from portal.calibration.panel import values_of
from portal.rubrics.forms import TurnsForm
from portal.ui.forms import textarea

MAX_ITEMS = 2000


class TaskForm(forms.Form):
    size = forms.IntegerField(
        label="How many conversations",
        initial=60,
        min_value=1,
        max_value=MAX_ITEMS,
        help_text="They are drawn at random. A pass mark takes at least ten good and ten bad ones.",
    )
    labels_per_item = forms.IntegerField(
        label="Labels for each",
        initial=2,
        min_value=1,
        max_value=10,
        help_text="With two or more, you learn whether people agree.",
    )
    is_random_sample = forms.BooleanField(
        label="The dataset is ordinary traffic, not picked cases",
        required=False,
        help_text="Runs can then show a pass rate that is corrected for the judge's errors.",
    )

    def __init__(self, *args: Any, project: Project, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["dataset"] = forms.ModelChoiceField(project.datasets.all(), empty_label=None)
        self.fields["reviewers"] = forms.ModelMultipleChoiceField(
            reviewers(project), widget=forms.CheckboxSelectMultiple
        )
        self.order_fields(["dataset", "is_random_sample", "size", "reviewers"])


class LabelForm(TurnsForm):
    verdict = forms.TypedChoiceField(choices=VERDICTS, coerce=Verdict)
    note = forms.CharField(
        required=False,
        max_length=4000,
        widget=forms.TextInput({"data-key": "n", "aria-label": "Note", "autocomplete": "off"}),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["turns"].widget.attrs |= {
            "autofocus": False,
            "autocomplete": "off",
            "data-key": "t",
            "aria-label": "Turns that show it",
        }


class PostForm(forms.Form):
    SETTLING = {value: label for value, label in VERDICTS.items() if value != Verdict.UNSURE}

    text = forms.CharField(label="Comment", required=False, max_length=4000, widget=textarea(2))
    verdict = forms.ChoiceField(choices=SETTLING, required=False)


class ImportForm(forms.Form):
    file = forms.FileField(
        help_text="CSV or xlsx, up to 20 MB, with the columns conversation_id, turn, rater, "
        "question and value. Turns count from 0, and an empty one means the whole conversation.",
        error_messages={"required": "Choose a file of up to 20 MB. Compress a larger one."},
    )

    def __init__(self, *args: Any, project: Project) -> None:
        super().__init__(*args)
        self.fields["dataset"] = forms.ModelChoiceField(
            project.datasets.all(),
            label="Look for the ids in",
            required=False,
            empty_label="The whole project",
        )


def scale_from(typed: str, values: list[str]) -> list[str]:
    known = {value.casefold(): value for value in values}
    scale = [
        known.get(part.strip().casefold(), "") for part in re.split(r"[,;<]", typed) if part.strip()
    ]
    if scale and sorted(scale) != sorted(values):
        raise forms.ValidationError(f"Give each of these once, in order: {', '.join(values)}.")
    return scale


class MeaningForm(forms.Form):
    """What an imported question's values mean. Nothing is chosen until a person chooses it."""

    scale = forms.CharField(
        label="Their order, if they have one",
        required=False,
        help_text="Separated by commas. Numbers need none.",
    )
    rater_rule = forms.ChoiceField(label="When raters differ", choices={"": "Choose"} | RATER_RULES)
    turn_rule = forms.ChoiceField(
        label="From turns to the whole conversation",
        choices={"": "Choose"} | TURN_RULES,
        help_text="A label on the whole conversation comes first.",
    )
    is_random_sample = forms.BooleanField(
        label="The conversations are a random sample of ordinary traffic", required=False
    )

    def __init__(self, data: QueryDict | None, *, question: Question) -> None:
        self.question, self.values = question, values_of(question)
        initial = {f"value{n}": question.verdicts.get(v) for n, v in enumerate(self.values)}
        chosen = ("rater_rule", "turn_rule") if question.verdicts else ()
        initial |= {
            name: getattr(question, name) for name in ("rubric", "is_random_sample", *chosen)
        }
        super().__init__(data, initial=initial | {"scale": ", ".join(question.scale)})
        rules, rubrics = self.fields, question.project.rubrics.all()
        meanings = {"": "Choose"} | VERDICTS | {Verdict.UNSURE.value: "Unsure, or leave it out"}
        self.fields = {
            "rubric": forms.ModelChoiceField(
                rubrics, label="They count for", required=False, empty_label="No rubric"
            ),
            **{
                f"value{n}": forms.ChoiceField(label=f"“{value}” means", choices=meanings)
                for n, value in enumerate(self.values)
            },
            **rules,
        }
        if not question.labels.exclude(turn=None).exists():
            del self.fields["turn_rule"]
        if question.labels.values("rater").distinct().count() < 2:
            del self.fields["rater_rule"]
        for name, field in self.fields.items():
            field.required &= bool(self.data.get("rubric")) or name == "rubric"

    def clean_scale(self) -> list[str]:
        return scale_from(self.cleaned_data["scale"], self.values)

    @property
    def meaning(self) -> dict[str, Any]:
        given = dict(self.cleaned_data)
        verdicts = {value: given.pop(f"value{n}") for n, value in enumerate(self.values)}
        given["verdicts"] = {value: verdict for value, verdict in verdicts.items() if verdict}
        return {name: value for name, value in given.items() if value != ""}


class ViewForm(forms.Form):
    """Where the slider stands, and which cases are listed."""

    mark = forms.FloatField(required=False, min_value=0.01, max_value=1)
    show = forms.CharField(required=False)
