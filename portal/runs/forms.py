from decimal import Decimal
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from evals.result import Status
from portal.accounts.models import Project
from portal.datasets.queries import with_sizes
from portal.judges.fields import JudgeForm
from portal.rubrics.models import Version
from portal.rubrics.queries import runnable_versions
from portal.runs.actions import MAX_REPEATS
from portal.runs.models import Result
from portal.runs.reports import Report, group_by
from portal.ui.templatetags.ui import counted


def _cap() -> forms.DecimalField:
    return forms.DecimalField(
        label="Spending cap",
        required=False,
        min_value=Decimal("0.01"),
        max_digits=10,
        decimal_places=2,
        help_text="In the currency of the judge's prices. The run stops there, and can be resumed.",
    )


def _describe(version: Version) -> str:
    kind = "" if version.definition.needs_judge else ", needs no judge"
    return f"{version} ({version.get_state_display().lower()}{kind})"


class RunForm(JudgeForm):
    repeats = forms.IntegerField(
        initial=1,
        min_value=1,
        max_value=MAX_REPEATS,
        help_text="More than one shows which verdicts flip.",
    )
    afresh = forms.BooleanField(
        required=False,
        label="Ask the judge afresh",
        help_text="Otherwise a verdict that it already gave on the very same input is reused.",
    )
    cap = _cap()

    def __init__(
        self, data: QueryDict | None, *, project: Project, initial: dict[str, Any]
    ) -> None:
        self.offered = {str(version.pk): version for version in runnable_versions(project)}
        chosen = [pk for pk, each in self.offered.items() if each.rubric.slug in initial["rubrics"]]
        only = list(self.offered) if len(self.offered) == 1 else []
        super().__init__(data, initial=initial | {"versions": chosen[-1:] or only})
        dataset = forms.ModelChoiceField(
            with_sizes(project), to_field_name="slug", empty_label=None
        )
        dataset.label_from_instance = lambda obj: f"{obj} ({counted(obj.size, 'transcript')})"  # type: ignore[method-assign,attr-defined]
        self.fields["dataset"] = dataset
        self.fields["versions"] = forms.TypedMultipleChoiceField(
            label="Rubrics",
            choices={pk: _describe(version) for pk, version in self.offered.items()},
            coerce=self.offered.get,
            widget=forms.CheckboxSelectMultiple,
            error_messages={"required": "Choose at least one rubric."},
        )


class ResumeForm(forms.Form):
    cap = _cap()
    retry_unscored = forms.BooleanField(required=False)


class ResultFilterForm(forms.Form):
    status = forms.ChoiceField(required=False, choices=[(status, status) for status in Status])
    flipping = forms.BooleanField(required=False)
    by = forms.CharField(required=False, strip=False)
    group = forms.CharField(required=False, strip=False)

    def results(self, report: Report) -> QuerySet[Result]:
        self.is_valid()
        given, results = self.cleaned_data, report.results
        if given.get("status"):
            results = results.filter(status=given["status"])
        if given.get("flipping"):
            results = results.filter(transcript__in=report.flipping)
        if given.get("by") and "group" in self.data:
            results = results.alias(group=group_by(given["by"])).filter(
                group=given.get("group") or None
            )
        return results.order_by("score", "pk")
