from datetime import timedelta

from portal.transcripts import actions, queries
from portal.transcripts.models import TranscriptSettings


def enforce_retention() -> timedelta:
    for settings in TranscriptSettings.objects.select_related("project"):
        if settings.retention_days:
            expired = queries.older_than(settings.project, settings.retention_days)
            actions.delete_transcripts(project=settings.project, transcripts=expired)
    return timedelta(hours=1)
