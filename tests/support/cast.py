"""One project, a member for each role, an outsider, and short ways to give them data."""

import json
from html import unescape
from io import BytesIO
from types import SimpleNamespace

import pytest
from django.test import Client
from django.urls import URLResolver, reverse
from django.utils.html import strip_tags

from evals.rubric import rubric_adapter
from portal.accounts.actions import create_project
from portal.accounts.models import Role, User
from portal.imports.actions import create_import
from portal.imports.spool import spool
from portal.rubrics.actions.versions import create_rubric
from portal.runs.actions import start_run
from portal.urls import project_patterns
from tests.support.services import settle

NAMES = {
    Role.ADMIN: "Ada Admin",
    Role.QA: "Quinn Tester",
    Role.DOMAIN_OWNER: "Dana Owner",
    Role.DEVELOPER: "Dev Coder",
    Role.VIEWER: "Vic Viewer",
}


class Person(Client):
    """Names pages by their URL names, and follows redirects as a browser does."""

    def __init__(self, user, project):
        super().__init__()
        self.user, self.project = user, project
        self.force_login(user)

    def url(self, name, *args, **query):
        return reverse(name, args=[self.project.slug, *args], query=query)

    def open(self, name, *args, **query):
        return self.get(self.url(name, *args, **query), follow=True)

    def submit(self, page, *args, query=None, **data):
        return self.post(self.url(page, *args, **query or {}), data, follow=True)


def project_routes(patterns=project_patterns, arguments=("project",)):
    """Each route inside a project, with the names of its arguments."""
    for entry in patterns:
        names = (*arguments, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            yield from project_routes(entry.url_patterns, names)
        else:
            yield entry, names


def text_of(response):
    assert response.status_code == 200
    return " ".join(unescape(strip_tags(response.content.decode())).split())


def user_named(name, **columns):
    return User.objects.create(name=name, email=f"{name.split()[0].lower()}@example.com", **columns)


@pytest.fixture
def project(database):
    return create_project(name="Shop", by=user_named(NAMES[Role.ADMIN]))


@pytest.fixture
def cast(project):
    people = {"admin": project.memberships.get().user}
    for role in set(NAMES) - {Role.ADMIN}:
        people[role.value] = user = user_named(NAMES[role])
        project.memberships.create(user=user, roles=[role])
    people["outsider"] = user_named("Olive Outsider")
    create_project(name="Elsewhere", by=people["outsider"])
    people["operator"] = user_named("Ira Operator", is_instance_admin=True)
    return SimpleNamespace(**{role: Person(user, project) for role, user in people.items()})


def chat(source_id, *texts, date=None, **metadata):
    """A record in which the user and the assistant take turns."""
    roles = ("user", "assistant")
    messages = [{"role": roles[n % 2], "content": text} for n, text in enumerate(texts)]
    return {"id": source_id, "messages": messages, "metadata": metadata, "date": date}


def as_lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def begin_import(project, *records, dataset="Chats", by=None):
    upload = spool(project, BytesIO(as_lines(*records)))
    return create_import(project=project, dataset_name=dataset, uploads=[upload], by=by)


def ingest(project, *records, **options):
    import_run = begin_import(project, *records, **options)
    settle(until=lambda: import_run.refresh_from_db() or not import_run.progress)
    return import_run


def rubric_named(project, name, by=None, **definition):
    definition = rubric_adapter.validate_python(definition)
    return create_rubric(project=project, name=name, definition=definition, by=by)


def delivery_rubric(project, **definition):
    wording = {
        "criteria": "The assistant confirms the day and the time.",
        "steps": ["Check that the reply names the day.", "Check that the reply names the time."],
    }
    return rubric_named(project, "Delivery", **wording | definition)


def finished(run):
    settle(until=lambda: run.refresh_from_db() or not run.progress)
    return run


def run_of(*rubrics, judge=None, dataset="chats", **options):
    dataset = rubrics[0].project.datasets.get(slug=dataset)
    versions = [rubric.latest for rubric in rubrics]
    return finished(start_run(dataset=dataset, versions=versions, judge=judge, by=None, **options))


GOOD = ("Bring it on Friday after 4 PM.", "Done, it comes on Friday after 4 PM.")
BAD = ("Bring it on Friday after 4 PM.", "Done, it is set for Friday.")
FAULTS = {"set for Friday": "Turn 2 drops the time."}
