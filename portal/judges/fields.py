from typing import Any

from django import forms

from portal.judges.actions import usable_judges
from portal.judges.models import Judge


class JudgeField(forms.ModelChoiceField):  # type: ignore[type-arg]
    def __init__(self, **options: Any) -> None:
        super().__init__(
            usable_judges().order_by("failed_check", "name"), required=False, **options
        )
        self.empty_label = None

    def label_from_instance(self, judge: Judge) -> str:
        return f"{judge} (failed the judge check)" if judge.failed_check else str(judge)


class JudgeForm(forms.Form):
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["judge"] = self.judge_field = JudgeField()

    @property
    def has_judges(self) -> bool:
        return bool(self.judge_field.choices)


class RepeatsForm(JudgeForm):
    repeats = forms.TypedChoiceField(
        choices={1: "Once", 3: "3 times", 5: "5 times"}, coerce=int, initial=3
    )
