import uuid

from django.db import models
from django.utils import timezone

from portal.accounts.models import Project


class Webhook(models.Model):
    """Replaced, never edited, so that nothing meant for one address goes to another."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    host = models.CharField()  # All that is shown of the address, whose path is often a secret.
    sealed = models.BinaryField()  # The address and the signing secret.
    site = models.CharField()  # Starts the links, unless TURNMARK_PUBLIC_URL is set.

    def __str__(self) -> str:
        return self.host


class Message(models.Model):
    """It holds names, counts and links: nothing from a transcript or a judge's reason."""

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="messages")
    uid = models.UUIDField(default=uuid.uuid4)
    payload = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    tries = models.PositiveSmallIntegerField(default=0)
    is_delivered = models.BooleanField(default=False)
    answer = models.CharField(blank=True)  # To its last try.

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return str(self.payload["type"])
