from typing import Any

from django import forms
from django.core.validators import URLValidator
from django.db.models import Count, Q, QuerySet
from django.http import QueryDict

from portal.accounts.models import Project, User
from portal.accounts.queries import reviewers
from portal.rubrics.forms import TurnsForm
from portal.runs.queries import evaluations
from portal.transcripts.models import Transcript
from portal.triage import queries
from portal.triage.models import STATES, Cause, Failure
from portal.ui.forms import textarea

NOBODY = "nobody"
OFFERED_RUNS = 10
STABILITIES = {"stable": "Stable", "unstable": "Moves across the pass mark", "once": "Tried once"}


class QueueForm(forms.Form):
    """The filters, which live in the URL."""

    MENUS = ("run", "cause", "assignee", "stability")

    tab = forms.ChoiceField(label="State", required=False, choices={"": "Every state"} | STATES)
    cause = forms.ChoiceField(required=False, choices=[("", "Any cause"), *Cause.choices])
    stability = forms.ChoiceField(required=False, choices={"": "Any stability"} | STABILITIES)

    def __init__(self, data: QueryDict | dict[str, Any], *, project: Project) -> None:
        super().__init__(data)
        self.project = project
        people = reviewers(project).values_list("pk", "name")  # Read only if shown or chosen.
        runs = evaluations(project)
        self.fields |= {
            "rubric": forms.ModelChoiceField(
                project.rubrics, required=False, to_field_name="slug", empty_label="Every rubric"
            ),
            "assignee": forms.ChoiceField(
                required=False,
                choices=lambda: [("", "Any assignee"), (NOBODY, "Not assigned"), *people],
            ),
            "run": forms.ModelChoiceField(runs, required=False),
            "mode": forms.ModelChoiceField(project.modes, required=False, widget=forms.HiddenInput),
        }
        self.is_valid()  # A filter that names nothing is left out.
        offered = dict.fromkeys(filter(None, [self.cleaned_data.get("run"), *runs[:OFFERED_RUNS]]))
        self.fields["run"].widget.choices = [("", "Any run"), *((r.pk, r) for r in offered)]

    @property
    def given(self) -> dict[str, str]:
        return {name: self.data[name] for name, value in self.cleaned_data.items() if value}

    @property
    def menus(self) -> list[forms.BoundField]:
        return [self[name] for name in self.MENUS]

    @property
    def menus_in_use(self) -> int:
        return len(self.given.keys() & self.MENUS)

    def _in_any_state(self) -> QuerySet[Failure]:
        chosen, failures = self.cleaned_data.get, self.project.failures.all()
        for name, column in (("rubric", "rubric"), ("cause", "cause"), ("mode", "member__mode")):
            if value := chosen(name):
                failures = failures.filter(Q((column, value)))
        if run := chosen("run"):
            failures = failures.filter(queries.found_by(run))
        if assignee := chosen("assignee"):
            failures = failures.filter(assignee=None if assignee == NOBODY else assignee)
        if stability := chosen("stability"):
            failures = failures.filter(stability="" if stability == "once" else stability)
        return failures

    def counts(self) -> dict[str, int]:
        found = self._in_any_state().order_by().values_list("state").annotate(n=Count("*"))
        return dict.fromkeys(STATES, 0) | dict(found)

    def failures(self, state: str) -> QuerySet[Failure]:
        failures = self._in_any_state().order_by("score", "pk")
        return failures.filter(state=state) if state else failures

    def failures_for(self, user: User, state: str) -> QuerySet[Failure]:
        """Without what is assigned to others, unless that was asked for."""
        if self.cleaned_data.get("assignee"):
            return self.failures(state)
        colleagues = reviewers(self.project).exclude(pk=user.pk)  # Not whoever has left.
        return self.failures(state).exclude(assignee__in=colleagues.order_by())


class DecisionForm(forms.Form):
    NOTHING = "nothing"

    cause = forms.ChoiceField(choices=[*Cause.choices, (NOTHING, NOTHING)])
    # The page showed it as undecided, so it must not overwrite what someone has decided since.
    is_first = forms.BooleanField(required=False)

    def clean_cause(self) -> str:
        return str(self.cleaned_data["cause"].replace(self.NOTHING, ""))


class OwnershipForm(forms.Form):
    ticket = forms.URLField(
        label="The ticket's link",
        required=False,
        max_length=500,
        assume_scheme="https",
        validators=[URLValidator(["http", "https"], message="Give a link that starts with http.")],
    )

    def __init__(self, *args: Any, project: Project, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["assignee"] = forms.ModelChoiceField(
            reviewers(project), required=False, empty_label="Nobody"
        )
        self.order_fields(["assignee"])


class FlagForm(TurnsForm):
    note = forms.CharField(label="What is wrong", max_length=4000, widget=textarea(4))

    def __init__(self, *args: Any, transcript: Transcript) -> None:
        super().__init__(*args, transcript=transcript)
        self.fields["rubric"] = forms.ModelChoiceField(
            transcript.project.rubrics.filter(is_retired=False),
            label="The rubric that should catch it",
            required=False,
            to_field_name="slug",
            empty_label="None yet",
        )
