from datetime import timedelta

from portal.accounts.models import Project
from portal.telemetry import actions
from portal.telemetry.models import WaitingSpans


def import_idle_sessions() -> timedelta:
    for project_id, name in WaitingSpans.objects.values_list("project", "dataset_name").distinct():
        for project in Project.objects.filter(pk=project_id):
            actions.import_idle_sessions(project=project, dataset_name=name)
    return max(actions.idle_time() / 3, timedelta(seconds=1))
