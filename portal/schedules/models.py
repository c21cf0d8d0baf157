from django.db import models
from django.utils import timezone

from portal.accounts.models import Project, User
from portal.datasets.models import Dataset
from portal.judges.models import Judge
from portal.rubrics.models import Rubric
from portal.runs.models import Run


class Period(models.IntegerChoices):
    HOURLY = 1, "Every hour"
    DAILY = 24, "Every day"
    WEEKLY = 168, "Every week"


class Schedule(models.Model):
    """Scores a sample of new transcripts or, to show the judge's drift, one dataset afresh."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="schedules")
    rubrics = models.ManyToManyField(Rubric, related_name="+")
    judge = models.ForeignKey(Judge, models.PROTECT, null=True, related_name="+")
    dataset = models.ForeignKey(Dataset, models.CASCADE, null=True, related_name="+")
    sample_size = models.PositiveIntegerField(default=100)
    hours = models.PositiveIntegerField(choices=Period, default=Period.DAILY)
    due_at = models.DateTimeField(default=timezone.now)
    seen_up_to = models.PositiveBigIntegerField(default=0)  # The newest transcript so far.
    is_paused = models.BooleanField(default=False)
    problem = models.TextField(blank=True)  # Why it last started nothing.
    runs = models.ManyToManyField(Run, related_name="+")
    created_by = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.dataset or f"Up to {self.sample_size:,} new transcripts")
