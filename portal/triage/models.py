from django.db import models
from django.urls import reverse

from portal.accounts.models import Project, User
from portal.rubrics.models import Rubric
from portal.runs.models import Result
from portal.transcripts.models import Transcript


class Lane(models.TextChoices):
    FAILED = "failed"
    TRIAL = "trial", "Trials"  # Failed by a version that is not approved.
    UNSCORED = "unscored"


class Cause(models.TextChoices):
    RESPONSE = "response", "Application response"
    RETRIEVAL = "retrieval", "Retrieval input"
    TOOL = "tool", "Tool result"
    FIXTURE = "fixture", "Test fixture"
    RUBRIC = "rubric", "Rubric"
    AVAILABILITY = "availability", "Evaluator availability"


class Failure(models.Model):
    """One transcript failing one rubric, in however many runs."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="failures", db_index=False)
    transcript = models.ForeignKey(
        Transcript, models.CASCADE, related_name="failures", db_index=False
    )
    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="failures")
    result = models.ForeignKey(Result, models.CASCADE, related_name="failures")  # The one shown.
    lane = models.CharField(choices=Lane)
    score = models.FloatField()  # Orders the queue. 0 for unscored, where it is never shown.
    cause = models.CharField(choices=Cause, blank=True)
    note = models.TextField(blank=True)
    decided_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    decided_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["score", "pk"]
        constraints = [models.UniqueConstraint(fields=["transcript", "rubric"], name="one_failure")]
        indexes = [
            models.Index(fields=["project", "lane", "decided_at", "score", "id"], name="queue")
        ]

    def __str__(self) -> str:
        return f"Failure {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("failure", args=[self.project.slug, self.pk])
