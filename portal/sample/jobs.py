from datetime import timedelta

from portal.accounts.models import Project
from portal.imports.models import State
from portal.sample.actions import add_rubrics_and_run


def finish_setting_up(project_id: int) -> timedelta | None:
    for project in Project.objects.filter(pk=project_id):
        if project.imports.filter(state=State.RUNNING).exists():
            return timedelta(seconds=0.5)
        if project.imports.filter(state=State.DONE).exists():
            add_rubrics_and_run(project=project)
    return None
