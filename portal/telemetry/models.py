from django.db import models
from django.db.models.functions import Now

from portal.accounts.models import Project


class WaitingSpans(models.Model):
    """The spans of one trace that came in one request. Its keys are keyed hashes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="waiting_spans")
    dataset_name = models.CharField(max_length=100)
    trace_key = models.CharField()
    session_key = models.CharField(blank=True)  # Another span of the trace may bring it.
    sealed = models.BinaryField()
    received_at = models.DateTimeField(db_default=Now())

    def __str__(self) -> str:
        return f"Waiting spans {self.pk}"
