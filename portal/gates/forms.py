from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from portal.accounts.models import Project
from portal.rubrics.queries import version_in_force


class SuiteForm(forms.Form):
    """Bound to the query string. What that leaves out is the first on offer."""

    def __init__(self, query: QueryDict, *, project: Project) -> None:
        offered: dict[str, QuerySet[Any]] = {
            "dataset": project.datasets.all(),
            "rubric": project.rubrics.filter(is_retired=False).prefetch_related("versions"),
        }
        self.firsts = {name: first for name, rows in offered.items() if (first := rows.first())}
        super().__init__({name: query.get(name) or row.slug for name, row in self.firsts.items()})
        for name, rows in offered.items():
            self.fields[name] = forms.ModelChoiceField(
                rows,
                to_field_name="slug",
                empty_label=None,
                error_messages={"invalid_choice": f"That {name} is gone. Choose another."},
            )
        self.fields["rubric"].label_from_instance = version_in_force  # type: ignore[attr-defined]
