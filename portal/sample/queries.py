from portal.accounts.models import Project
from portal.work.models import Task

JOB = "portal.sample.jobs.finish_setting_up"


def is_being_set_up(project: Project) -> bool:
    return Task.objects.filter(job=JOB, ids=[project.pk]).exists()
