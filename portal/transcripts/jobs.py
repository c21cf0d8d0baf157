from datetime import timedelta

from portal.audit.recording import counting_changes, record
from portal.transcripts import actions, queries
from portal.transcripts.models import TranscriptSettings


def enforce_retention() -> timedelta:
    for settings in TranscriptSettings.objects.select_related("project"):
        if settings.retention_days:
            expired = queries.older_than(settings.project, settings.retention_days)
            with counting_changes() as changes:
                actions.delete_transcripts(project=settings.project, transcripts=expired)
            if changes:
                record(
                    via="schedule", action="retention", project=settings.project, changes=changes
                )
    return timedelta(hours=1)
