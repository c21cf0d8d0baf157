"""Every page of a project, for everyone who might ask for it."""

import pytest
from django.test import Client
from django.urls import reverse

from portal.accounts.access import Ability
from portal.accounts.models import Project
from tests.support.cast import BAD, chat, ingest, project_routes, rubric_named, run_of


def routes():
    for entry, arguments in project_routes():
        url = reverse(entry.name, kwargs=dict.fromkeys(arguments, 1) | {"project": "shop"})
        yield url, entry.callback.ability


def test_strangers_learn_nothing_and_each_role_gets_only_what_it_may(cast):
    for url, ability in routes():
        for method in ("get", "post"):
            assert getattr(Client(), method)(url)["Location"].startswith("/sign-in/"), url
            assert getattr(cast.outsider, method)(url).status_code == 404, url
            if ability != Ability.VIEW:
                assert getattr(cast.viewer, method)(url).status_code == 403, url
            if ability == Ability.MANAGE:
                assert getattr(cast.qa, method)(url).status_code == 403, url


def test_every_page_opens_in_an_empty_project(cast):
    for url, _ in routes():
        assert cast.operator.get(url, follow=True).status_code in (200, 404, 405), url


@pytest.mark.parametrize("path", ["/judges/new/", "/judges/local/", "/judges/1/act/"])
def test_only_an_instance_administrator_sets_up_judges(cast, path):
    assert cast.admin.post(path).status_code == 403


def test_another_projects_rows_cannot_be_reached_by_their_ids(cast, project):
    elsewhere = Project.objects.get(slug="elsewhere")
    ingest(project, chat("ours", *BAD))
    theirs = ingest(elsewhere, chat("theirs", *BAD))
    rubric = rubric_named(elsewhere, "Time", kind="must_say", phrases=["PM"])
    run, transcript = run_of(rubric), elsewhere.transcripts.get()
    ids = {
        "transcript": transcript.pk,
        "review_redaction": transcript.pk,
        "import": theirs.pk,
        "rubric": rubric.slug,
        "run": run.pk,
        "result": run.results.get().pk,
        "failure": elsewhere.failures.get().pk,
    }

    assert {cast.admin.open(page, pk).status_code for page, pk in ids.items()} == {404}
    cast.admin.submit("delete_transcripts", query={"id": transcript.pk})
    cast.admin.submit("new_run", dataset="chats", versions=[rubric.latest.pk], repeats=1)
    assert (elsewhere.transcripts.count(), project.runs.count()) == (1, 0)
