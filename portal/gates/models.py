from django.db import models

from portal.runs.models import Run


class GateRun(models.Model):
    """Its results set no expectation, or a gate that failed would pass on its second try."""

    run = models.OneToOneField(Run, models.CASCADE, primary_key=True, related_name="gate")

    def __str__(self) -> str:
        return f"Gate of run {self.pk}"
