from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.utils import timezone

from portal.accounts.models import User
from portal.runs.models import Result, State
from portal.triage.models import Failure
from portal.work.progress import Progress

MAX_CALLS = 60


class Reduction(models.Model):
    """One search for a failure's shortest form. Of the conversation it holds only turn numbers."""

    failure = models.ForeignKey(Failure, models.CASCADE, related_name="reductions")
    # The one to reproduce, by the version, judge and fields of its run.
    result = models.ForeignKey(Result, models.CASCADE, related_name="+")
    state = models.CharField(choices=State, default=State.RUNNING)
    problem = models.TextField(blank=True)
    calls = models.PositiveIntegerField(default=0)
    attempts = models.JSONField(default=list)  # Of each: its turns, status, score and usage.
    kept = ArrayField(models.PositiveIntegerField(), null=True)  # None unless it failed again.
    reason = models.TextField(blank=True)  # The judge's, for the kept turns alone.
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    accepted_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["failure"], condition=Q(state="running"), name="one_running_reduction"
            )
        ]

    def __str__(self) -> str:
        return f"Reduction {self.pk}"

    @property
    def progress(self) -> Progress | None:
        """Without a total, as the search seldom needs all the calls that it may make."""
        return Progress(self.calls, 0, self.created_at) if self.state == State.RUNNING else None
