from django.db import models
from django.db.models import Q
from django.db.models.functions import Now


class Queue(models.TextChoices):
    INTERACTIVE = "interactive"  # A person is waiting.
    BULK = "bulk"
    BATCHES = "batches"  # The many small tasks of an import, which give way to other bulk work.


class Task(models.Model):
    """A call that must happen. It is deleted once it has, so jobs must be safe to repeat."""

    job = models.CharField()  # The dotted path of a function.
    ids = models.JSONField(default=list)  # Its arguments.
    queue = models.CharField(choices=Queue)
    # It mostly waits, for a judge or a download, so it runs in a thread and holds up no other.
    aside = models.BooleanField(default=False)
    # A worker leases the task by moving this into the future, again and again while it works.
    available_at = models.DateTimeField(db_default=Now())
    attempts = models.PositiveSmallIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["job"], condition=Q(ids=[]), name="one_recurring_task")
        ]
        indexes = [models.Index(fields=["queue", "available_at"], name="task_due")]

    def __str__(self) -> str:
        return f"{self.job}{tuple(self.ids)}"
