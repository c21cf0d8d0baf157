from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.urls import reverse
from django.utils import timezone

from portal.accounts.models import Project, User
from portal.rubrics.models import Example, Rubric
from portal.runs.models import Result
from portal.transcripts.models import Transcript


class Lane(models.TextChoices):
    """Why an item is in the queue. With several reasons, the one that is listed first counts."""

    FAILED = "failed"
    FLAGGED = "flagged"
    TRIAL = "trial", "Trials"  # Failed by a version that is not approved.
    SPOT_CHECK = "spot_check", "Spot checks"  # A pass that was drawn at random.
    UNSCORED = "unscored"


DECIDED, FIXED = "decided", "fixed"
STATES = dict(Lane.choices) | {DECIDED: "Decided", FIXED: "Fixed"}


class Cause(models.TextChoices):
    RESPONSE = "response", "Application response"
    RETRIEVAL = "retrieval", "Retrieval input"
    TOOL = "tool", "Tool result"
    FIXTURE = "fixture", "Test fixture"
    RUBRIC = "rubric", "Rubric"
    AVAILABILITY = "availability", "Evaluator availability"


BOTS_FAULTS = (Cause.RESPONSE, Cause.RETRIEVAL, Cause.TOOL)
NO_FAULT = "Nothing is wrong"  # What a decision without a cause says.


class Failure(models.Model):
    """One transcript failing one rubric, in however many runs. A flag needs no rubric."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="failures", db_index=False)
    transcript = models.ForeignKey(
        Transcript, models.CASCADE, related_name="failures", db_index=False
    )
    rubric = models.ForeignKey(Rubric, models.CASCADE, null=True, related_name="failures")
    # The one that is shown.
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="failures")
    lane = models.CharField(choices=Lane)
    score = models.FloatField(default=0)  # Orders the queue. Without a verdict it is never shown.
    stability = models.CharField(blank=True)  # See explaining.stability_of.
    created_at = models.DateTimeField(default=timezone.now)

    flagged_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    note = models.TextField(blank=True)
    turns = ArrayField(models.PositiveIntegerField(), default=list)  # In place of the judge's.
    assignee = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    ticket = models.URLField(max_length=500, blank=True)

    cause = models.CharField(choices=Cause, blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)
    fixed_at = models.DateTimeField(null=True)
    # The later failure which showed that the fix did not hold.
    reopened_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="reopened")
    is_regression = models.BooleanField(default=False)  # It is such a failure.
    # What stands for it in the regression set: a reduced copy, or the transcript itself.
    regression_case = models.ForeignKey(Transcript, models.SET_NULL, null=True, related_name="+")
    state = models.GeneratedField(
        expression=Case(
            When(fixed_at__isnull=False, then=Value(FIXED)),
            When(decided_at__isnull=False, then=Value(DECIDED)),
            default=F("lane"),
        ),
        output_field=models.CharField(),
        db_persist=True,
    )

    class Meta:
        ordering = ["score", "pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["transcript", "rubric"], nulls_distinct=False, name="one_failure"
            ),
            models.CheckConstraint(
                condition=Q(fixed_at=None) | Q(decided_at__isnull=False), name="fixed_is_decided"
            ),
        ]
        indexes = [
            models.Index(fields=["project", "state", "score", "id"], name="queue"),
            models.Index(fields=["project", "score", "id"], name="worst_first"),
        ]

    def __str__(self) -> str:
        return f"Failure {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("failure", args=[self.project.slug, self.pk])

    @property
    def title(self) -> str:
        return str(self.rubric or "Flagged")

    @property
    def finding(self) -> str:
        return self.get_cause_display() or (NO_FAULT if self.decided_at else "")

    @property
    def may_be_dismissed(self) -> bool:
        """No result accuses it, so a person may simply find nothing wrong."""
        return self.lane in (Lane.FLAGGED, Lane.SPOT_CHECK)


class Claim(models.Model):
    """Someone has an item on screen, so the queue gives it to nobody else for a while."""

    failure = models.OneToOneField(Failure, models.CASCADE, primary_key=True, related_name="claim")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()

    def __str__(self) -> str:
        return f"Claim of {self.user}"


class Change(models.Model):
    """What one keystroke or bulk action did, so that it can be undone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="triage_changes")
    by = models.ForeignKey(User, models.CASCADE, related_name="+")
    after = models.JSONField()  # The columns that it set.
    before = models.JSONField()  # Pairs: what those columns held, and the failures that held it.
    offered = models.ForeignKey(Example, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Change {self.pk}"

    @property
    def size(self) -> int:
        return sum(len(ids) for _, ids in self.before)
