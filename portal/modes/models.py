from django.db import models
from django.db.models import Q
from django.urls import reverse

from portal.accounts.models import Project
from portal.triage.models import Failure


class Mode(models.Model):
    """Failures that have the same fault."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="modes")
    # Until a person names it, it goes by its most typical reason, of which it keeps no copy.
    name = models.CharField(blank=True)

    def __str__(self) -> str:
        return self.name or f"Mode {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("mode", args=[self.project.slug, self.pk])


class Member(models.Model):
    failure = models.OneToOneField(Failure, models.CASCADE, primary_key=True, related_name="member")
    mode = models.ForeignKey(Mode, models.CASCADE, related_name="members", db_index=False)
    # The mode that it had before any merging. Newcomers are compared with each such part by
    # itself, since the middle of two unlike parts resembles neither.
    part = models.PositiveBigIntegerField()
    vector = models.BinaryField(null=True)  # Of its reason, as float16. None once that changed.
    typicality = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["mode", "-typicality", "failure"], name="most_typical"),
            models.Index(fields=["failure"], condition=Q(vector=None), name="not_embedded"),
        ]

    def __str__(self) -> str:
        return f"{self.failure} in {self.mode}"
