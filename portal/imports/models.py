from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from portal.accounts.models import Project, User
from portal.datasets.models import Dataset, Revision
from portal.transcripts.models import Transcript
from portal.work.progress import Progress


class State(models.TextChoices):
    PREVIEW = "preview", "Preview"
    QUESTIONS = "questions", "Needs answers"
    RUNNING = "running", "Importing"
    DONE = "done", "Done"
    FAILED = "failed", "Stopped"
    CANCELLED = "cancelled", "Cancelled"
    UNDONE = "undone", "Undone"


class Import(models.Model):
    """Files brought in together. Their names are not kept, since those can hold personal data."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    # Its conversations are stretches of sessions, so those with one id belong together.
    links_sessions = models.BooleanField(default=False)
    dataset_name = models.CharField(max_length=100)
    # Both are made when the first conversation is stored, so a refused file leaves nothing.
    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="imports")
    revision = models.ForeignKey(Revision, models.SET_NULL, null=True, related_name="+")
    state = models.CharField(choices=State)
    problem = models.TextField(blank=True)
    sealed_choices = models.BinaryField(null=True)  # They name columns and speakers.
    formats = ArrayField(models.CharField(), default=list)
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    changed_at = models.DateTimeField(auto_now_add=True)  # When its state last did.

    found = models.PositiveIntegerField(default=0)  # Records read. Reading resumes after them.
    share_read = models.FloatField(default=0)
    is_read = models.BooleanField(default=False)
    imported = models.PositiveIntegerField(default=0)
    grown = models.PositiveIntegerField(default=0)  # Among the imported.
    duplicates = models.PositiveIntegerField(default=0)
    kept_deleted = models.PositiveIntegerField(default=0)  # Among the duplicates.
    rejected = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"Import {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.project.slug, self.pk])

    @property
    def sender(self) -> str:
        return str(self.created_by or ("OpenTelemetry" if self.links_sessions else "Command line"))

    @property
    def is_waiting(self) -> bool:
        return self.state in (State.PREVIEW, State.QUESTIONS)

    @property
    def can_be_undone(self) -> bool:
        has_ended = self.state in (State.DONE, State.FAILED, State.CANCELLED)
        return has_ended and bool(self.imported or self.duplicates)

    @property
    def progress(self) -> Progress | None:
        if self.state != State.RUNNING:
            return None
        expected = self.found if self.is_read else round(self.found / (self.share_read or 1))
        return Progress(self.imported + self.duplicates + self.rejected, expected, self.changed_at)


class Upload(models.Model):
    """One file, encrypted, until it has been read."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    import_run = models.ForeignKey(Import, models.CASCADE, null=True, related_name="uploads")
    size = models.PositiveBigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Upload {self.pk}"


class Chunk(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks", db_index=False)
    index = models.PositiveIntegerField()
    sealed = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["upload", "index"], name="one_chunk")]

    def __str__(self) -> str:
        return f"Chunk {self.index} of upload {self.upload_id}"


class Batch(models.Model):
    """Some conversations, encrypted, that wait for the sanitizer."""

    import_run = models.ForeignKey(Import, models.CASCADE, related_name="batches")
    sealed = models.BinaryField()

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Arrival(models.Model):
    """An import held this transcript. Undoing keeps what another import held too."""

    import_run = models.ForeignKey(Import, models.CASCADE, related_name="arrivals")
    transcript = models.ForeignKey(Transcript, models.CASCADE, related_name="arrivals")
    made_entry = models.BooleanField()  # The import put it in the dataset.

    def __str__(self) -> str:
        return f"Transcript {self.transcript_id} in import {self.import_run_id}"


class RejectedRecord(models.Model):
    import_run = models.ForeignKey(Import, models.CASCADE, related_name="rejections")
    position = models.TextField()
    cause = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.position}: {self.cause}"
