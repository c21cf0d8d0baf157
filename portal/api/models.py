from django.db import models

from portal.accounts.models import Project, User


class Token(models.Model):
    """It acts for its member in one project, with whatever roles they have at the time."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tokens")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=100)
    token_hash = models.CharField(unique=True)
    is_ingest_only = models.BooleanField()
    created_at = models.DateTimeField(auto_now_add=True)
    used_on = models.DateField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name
