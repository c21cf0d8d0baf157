import json

import pytest
from django.test import Client

from portal.accounts.models import Project
from portal.api.actions import create_token
from portal.api.models import Token
from portal.api.service import api
from portal.calibration.models import Sighting
from portal.transcripts.actions import change_settings
from tests.support.cast import BAD, GOOD, as_lines, chat, ingest, rubric_named, run_of
from tests.support.services import settle

RUBRIC = "name: Time\nkind: must_say\nphrases: [PM]\n"


def caller(person, *, is_ingest_only=False):
    secret = create_token(
        project=person.project, name="CI", is_ingest_only=is_ingest_only, by=person.user
    )
    client = Client(headers={"Authorization": f"Bearer {secret}"}, enforce_csrf_checks=True)

    def call(route, body="", **query):
        method, path = route.split()
        data = json.dumps(body) if isinstance(body, dict) else body
        return client.generic(
            method, f"/api/v1/{path}", data, "application/json", query_params=query
        )

    return call


def operations():
    for path, methods in api.get_openapi_schema(path_prefix="")["paths"].items():
        yield from (f"{method.upper()} {path[1:].format(id=1, slug='x')}" for method in methods)


def test_every_route_takes_a_token_and_gives_it_only_what_its_member_may_do(cast, project):
    viewer, ingest_only, left = (
        caller(cast.viewer),
        caller(cast.qa, is_ingest_only=True),
        caller(cast.developer),
    )
    project.memberships.filter(user=cast.developer.user).delete()

    for route in operations():
        method, path = route.split()
        assert cast.admin.generic(method, f"/api/v1/{path}").status_code == 401, route
        assert left(route).status_code == 401, route
        assert (ingest_only(route).status_code == 403) != path.startswith(("imports", "otlp")), (
            route
        )
        if method != "GET" or path.endswith(("export", "suite")):
            assert viewer(route).status_code == 403, route


def test_a_token_is_shown_once_stored_as_a_hash_and_revoked(cast):
    secret = cast.qa.submit("tokens", name="CI").context["secret"]
    client, token = Client(headers={"Authorization": f"Bearer {secret}"}), Token.objects.get()
    assert client.get("/api/v1/runs").status_code == 200
    assert secret not in str(vars(token)) + cast.qa.open("tokens").content.decode()

    assert cast.developer.submit("tokens", revoke=token.pk).status_code == 404
    cast.admin.submit("tokens", revoke=token.pk)

    assert client.get("/api/v1/runs").status_code == 401


def test_from_an_import_through_a_gate_to_a_decided_failure(cast, project, warm_worker):
    call, file = (
        caller(cast.qa),
        as_lines(chat("good", *GOOD), chat("bad", *BAD, "I am ann@example.com", "OK")),
    )
    first, again = (call("POST imports", file, dataset="Chats").json() for _ in range(2))
    settle()
    counts = [call(f"GET imports/{each['id']}").json() for each in (first, again)]
    assert [(each["imported"], each["duplicates"]) for each in counts] == [(2, 0), (0, 2)]
    page = call("GET transcripts", limit=1).json()
    last = call("GET transcripts", limit=1, after=page["next"]).json()
    assert (last["next"], last["items"][0]["messages"][2]["content"]) == (None, "I am <EMAIL_1>")

    assert call("POST rubrics", RUBRIC).json()[0]["latest"]["state"] == "draft"
    asked = {"dataset": "chats", "rubrics": ["time"]}
    assert "not approved" in call("POST runs", asked | {"gate": True}).json()["detail"]
    run = call("POST runs", asked).json()["id"]
    assert call(f"GET runs/{run}/verdict").status_code == 202
    settle()

    statuses = [
        call(f"GET runs/{run}/verdict", **q).json()["exit_status"]
        for q in ({}, {"min_pass_rate": 0.5})
    ]
    [result] = call(f"GET runs/{run}/results", status="failed").json()["items"]
    assert (statuses, result["transcript"]) == ([1, 0], "bad")
    assert b"<failure" in call(f"GET runs/{run}/export", format="junit").content
    [failure] = call("GET failures", rubric="time").json()["items"]
    decided = call(f"POST failures/{failure['id']}/decision", {"cause": "response", "fixed": True})
    assert decided.json()["state"] == "fixed"
    assert call("GET datasets/chats/suite", rubric="time").content.startswith(b"PK")


@pytest.mark.parametrize(
    "path", ["runs/{}/results", "runs/{}/verdict", "runs/{}/export", "failures", "labels"]
)
def test_reading_a_verdict_is_recorded_and_a_held_transcript_stays_inside(cast, project, path):
    ingest(project, chat("a", *BAD))
    run, call = (
        run_of(rubric_named(project, "Set", kind="must_not_say", phrases=["set"])),
        caller(cast.qa),
    )
    call("POST labels", "conversation_id,turn,rater,question,value\na,,r,set,set\na,1,r,set,set\n")

    call(f"GET {path.format(run.pk)}", question="set")

    assert Sighting.objects.filter(user=cast.qa.user).exists()
    change_settings(project=project, require_review=True)
    assert b"assistant says" not in call(f"GET {path.format(run.pk)}", question="set").getvalue()
    assert call("GET transcripts").json()["items"] == []


def test_another_projects_rows_do_not_exist(cast, project):
    elsewhere = Project.objects.get(slug="elsewhere")
    theirs = ingest(elsewhere, chat("theirs", *BAD))
    run, call = (
        run_of(rubric_named(elsewhere, "Time", kind="must_say", phrases=["PM"])),
        caller(cast.admin),
    )
    transcript, failure = elsewhere.transcripts.get().pk, elsewhere.failures.get().pk

    routes = [
        f"GET imports/{theirs.pk}",
        f"DELETE transcripts/{transcript}",
        f"GET runs/{run.pk}/results",
    ]
    routes += [
        f"POST failures/{failure}/decision",
        "GET datasets/chats/export",
        "GET rubrics/time/export",
    ]

    assert {call(route, {"cause": "tool"}).status_code for route in routes} == {404}


def test_the_reference_page_has_every_route(cast):
    page = cast.viewer.get("/api/").content.decode()
    assert page.count("<h3><code>") == len(list(operations()))
