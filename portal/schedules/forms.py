from typing import Any

from django import forms

from portal.accounts.models import Project
from portal.judges.fields import JudgeForm
from portal.rubrics.models import State
from portal.rubrics.queries import in_use
from portal.schedules.models import Period


class ScheduleForm(JudgeForm):
    hours = forms.TypedChoiceField(
        label="How often", choices=Period.choices, coerce=int, initial=Period.DAILY
    )
    sample_size = forms.IntegerField(
        initial=100,
        min_value=1,
        max_value=100_000,
        help_text="The most new transcripts to score each time. A dataset is scored whole.",
    )

    def __init__(self, *args: Any, project: Project) -> None:
        super().__init__(*args)
        self.fields["dataset"] = forms.ModelChoiceField(
            project.datasets.all(),
            label="What to score",
            required=False,
            empty_label="A random sample of new transcripts",
            help_text="A dataset is judged afresh each time, which shows whether the judge drifts.",
        )
        rubrics = in_use(project)
        self.fields["rubrics"] = forms.ModelMultipleChoiceField(
            rubrics,
            initial=rubrics.filter(versions__state=State.APPROVED),
            widget=forms.CheckboxSelectMultiple,
            help_text="Each by its latest approved version or, until it has one, its latest draft.",
        )
        self.order_fields(["dataset", "sample_size", "rubrics", "judge", "hours"])
        if not self.has_judges:
            self.fields["judge"].widget = forms.HiddenInput()
