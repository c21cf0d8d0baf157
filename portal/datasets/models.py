from django.db import models
from django.db.models import Q
from django.urls import reverse

from portal.accounts.models import Project, User
from portal.transcripts.models import Transcript


class Dataset(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=100)
    slug = models.SlugField(max_length=200, allow_unicode=True)
    revision = models.PositiveIntegerField(default=0)  # The number of the latest.
    fields = models.JSONField(default=dict)  # For transcripts that have none of their own.

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(fields=["project", "slug"], name="one_dataset_slug")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.project.slug, self.slug])


class Revision(models.Model):
    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    note = models.TextField()
    # For a random sample: its size, seed and stratum, and the size of what it was drawn from.
    sampling = models.JSONField(null=True)
    # An import keeps adding to its revision, until a run depends on what that holds.
    is_frozen = models.BooleanField(default=False)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["dataset", "number"], name="one_revision")]

    def __str__(self) -> str:
        return f"{self.dataset}, revision {self.number}"


class Entry(models.Model):
    """A transcript's stay in a dataset, from one revision to another."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="entries")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="entries")
    added = models.PositiveIntegerField()
    removed = models.PositiveIntegerField(null=True)
    # A person took it out, so no import puts it back.
    was_dropped = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["dataset", "transcript"], condition=Q(removed=None), name="one_open_entry"
            )
        ]

    def __str__(self) -> str:
        return f"{self.transcript} in {self.dataset}"
