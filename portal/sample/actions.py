from importlib.resources import files
from io import BytesIO
from itertools import count

from django.db import transaction

from portal.accounts.actions import create_project
from portal.accounts.models import Project, User
from portal.accounts.names import slug_of
from portal.imports.actions import create_import
from portal.imports.spool import spool
from portal.rubrics.actions.files import import_rubrics, parse_rubrics
from portal.runs.actions import start_run
from portal.sample.queries import JOB
from portal.transcripts.sanitizing import sanitize_here
from portal.work.actions import enqueue
from portal.work.models import Queue

DATA = files("portal.sample") / "data"


@transaction.atomic
def create_sample(*, by: User) -> Project:
    names = ("Sample project" if number == 1 else f"Sample project {number}" for number in count(1))
    taken = set(Project.objects.values_list("slug", flat=True))
    project = create_project(name=next(name for name in names if slug_of(name) not in taken), by=by)
    upload = spool(project, BytesIO((DATA / "conversations.jsonl").read_bytes()))
    create_import(project=project, dataset_name="Support chats", uploads=[upload], by=by)
    enqueue(JOB, project.pk, queue=Queue.INTERACTIVE)
    return project


def add_rubrics_and_run(*, project: Project) -> None:
    """The exact checks need no judge, so they run at once."""
    parsed = parse_rubrics((DATA / "rubrics.yaml").read_bytes())
    versions = import_rubrics(project=project, files=parsed, sanitize=sanitize_here, by=None)
    exact = [version for version in versions if not version.definition.needs_judge]
    if (dataset := project.datasets.first()) and not project.runs.exists():
        start_run(dataset=dataset, versions=exact, judge=None, by=None)
