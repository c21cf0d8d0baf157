from collections import defaultdict
from functools import cache

from django.apps import apps
from django.db import models
from django.db.models.functions import Now

from portal.accounts.models import Project, User


class Entry(models.Model):
    """Who did what. It holds names of routes, ids and counts, and nothing that anyone typed."""

    project = models.ForeignKey(
        Project, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    via = models.CharField()  # page, api, command or schedule.
    action = models.CharField()
    subject = models.CharField(blank=True)  # The slugs and ids in its address.
    changes = models.JSONField(default=dict)  # Rows, by what happened to which kind.
    at = models.DateTimeField(db_default=Now())

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["project", "-id"], name="audit_newest")]

    def __str__(self) -> str:
        return self.action.replace("_", " ").capitalize()

    @property
    def effects(self) -> list[str]:
        """Such as "Deleted: transcript (2), result (6)"."""
        by_verb = defaultdict[str, list[str]](list)
        for change, count in self.changes.items():
            kind, verb = change.split()
            by_verb[verb].append(f"{_names().get(kind, kind)} ({count:,})")
        return [f"{verb.title()}: {', '.join(rows)}" for verb, rows in sorted(by_verb.items())]


@cache
def _names() -> dict[str, str]:
    return {model._meta.label_lower: str(model._meta.verbose_name) for model in apps.get_models()}
