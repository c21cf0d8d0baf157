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
