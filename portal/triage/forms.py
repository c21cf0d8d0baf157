from django import forms
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.http import QueryDict

from evals.result import Status
from portal.accounts.models import Project
from portal.rubrics.models import Rubric
from portal.runs.models import Run
from portal.triage.models import Cause, Failure, Lane

DECIDED = "decided"
TABS = dict(Lane.choices) | {DECIDED: "Decided"}


class QueueForm(forms.Form):
    tab = forms.ChoiceField(required=False, choices=TABS)
    rubric = forms.ModelChoiceField(
        Rubric.objects.none(), required=False, to_field_name="slug", empty_label="Every rubric"
    )
    run = forms.ModelChoiceField(Run.objects.none(), required=False, widget=forms.HiddenInput)

    def __init__(self, data: QueryDict, *, project: Project) -> None:
        super().__init__(data)
        self.project = project
        self.fields["rubric"].queryset = project.rubrics.all()  # type: ignore[attr-defined]
        self.fields["run"].queryset = project.runs.all()  # type: ignore[attr-defined]
        self.is_valid()  # A filter that names nothing is left out.

    def _in_any_tab(self) -> QuerySet[Failure]:
        failures = self.project.failures.all()
        if rubric := self.cleaned_data.get("rubric"):
            failures = failures.filter(rubric=rubric)
        if run := self.cleaned_data.get("run"):
            bad = run.results.filter(status__in=[Status.FAILED, Status.UNSCORED])
            same = bad.filter(transcript=OuterRef("transcript"), version__rubric=OuterRef("rubric"))
            failures = failures.filter(Exists(same))
        return failures

    def counts(self) -> dict[str, int]:
        failures = self._in_any_tab().order_by()
        lanes = failures.filter(decided_at=None).values_list("lane").annotate(Count("pk"))
        decided = failures.exclude(decided_at=None).count()
        return dict.fromkeys(TABS, 0) | dict(lanes) | {DECIDED: decided}

    def failures(self, tab: str) -> QuerySet[Failure]:
        failures = self._in_any_tab().order_by("score", "pk")
        if tab == DECIDED:
            return failures.exclude(decided_at=None)
        return failures.filter(lane=tab, decided_at=None)


class DecisionForm(forms.Form):
    cause = forms.TypedChoiceField(choices=Cause.choices, coerce=Cause)
