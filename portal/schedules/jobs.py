from datetime import timedelta

from django.db.models.functions import Now

from portal.schedules.actions import start_if_due
from portal.schedules.models import Schedule


def start_due_runs() -> timedelta:
    for schedule in Schedule.objects.filter(is_paused=False, due_at__lte=Now()):
        start_if_due(schedule=schedule)
    return timedelta(minutes=1)
