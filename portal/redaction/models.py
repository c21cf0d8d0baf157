from django.db import models

from portal.accounts.models import Project
from portal.work.progress import Progress


class Sweep(models.Model):
    """A pass over a project's transcripts that takes out the values removed everywhere."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sweeps")
    resanitizes = models.BooleanField()  # It also applies the whole policy again.
    cursor = models.PositiveBigIntegerField(default=0)  # The last transcript that it has passed.
    total = models.PositiveIntegerField()
    done = models.PositiveIntegerField(default=0)
    changed = models.PositiveIntegerField(default=0)
    refused = models.PositiveIntegerField(default=0)
    problem = models.TextField(blank=True)
    started_at = models.DateTimeField(auto_now_add=True)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Sweep {self.pk}"

    @property
    def progress(self) -> Progress | None:
        return None if self.ended_at else Progress(self.done, self.total, self.started_at)
