"""Every page, for everyone who might ask for it. A route without a declared rule fails here."""

from urllib.parse import urlencode

from django.db import transaction
from django.test import Client
from django.urls import reverse

from portal.accounts.access import Ability
from portal.accounts.models import Project
from portal.urls import urlpatterns
from tests.support.addresses import addresses
from tests.support.cast import project_routes
from tests.support.furnishing import furnish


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


# Outside projects. Those that are for instance administrators say so themselves.
PUBLIC = {
    *("alive", "ready", "join", "account_login", "account_inactive", "account_reset_password"),
    *("account_logout", "account_reset_password_done", "account_reset_password_from_key"),
    *("openid_connect_login", "openid_connect_callback", "openapi-json", "api-root"),
}
SIGNED_IN = {
    *("home", "new_project", "sample", "judges", "judge", "api", "account_change_password"),
    "account_reset_password_from_key_done",
}


def test_every_route_outside_a_project_has_a_rule_and_keeps_it(cast):
    outside = [each for each in urlpatterns if "<project>" not in str(each.pattern)]
    for entry, arguments in project_routes(outside, ()):
        if entry.callback.__module__.startswith("ninja"):
            continue  # The API's tests walk these.
        is_public = not getattr(entry.callback, "login_required", True)
        assert is_public == (entry.name in PUBLIC), entry.name
        if not is_public:
            url = reverse(entry.name, kwargs=dict.fromkeys(arguments, 1))
            assert Client().get(url)["Location"].startswith("/sign-in/"), url
            if entry.name not in SIGNED_IN:
                assert {cast.admin.get(url).status_code, cast.admin.post(url).status_code} == {
                    403
                }, url


# The fields and filters that take an id of each kind.
FIELDS = {
    "transcript": "id transcript example",
    "version": "versions also",
    "run": "run with",
    "slug": "dataset rubric",
    "user": "assignee reviewers",
    **{kind: kind for kind in ("mode", "failure", "item", "bot")},
    "script": "scripts",
    "exploration": "discard",
    "token": "revoke",
}


def test_another_projects_ids_reach_nothing_in_any_address_filter_or_form(
    cast, project, fake, judge, live
):
    ours = furnish(project, "Ours", fake, judge, live)
    theirs = furnish(
        elsewhere := Project.objects.get(slug="elsewhere"), "Theirs", fake, judge, live
    )
    before = everything_in(elsewhere)
    foreign = {field: theirs[kind] for kind, fields in FIELDS.items() for field in fields.split()}
    usual = {
        "name": "x",
        "text": "x",
        "cause": "tool",
        "verdict": "pass",
        "repeats": 1,
        "tags": "x",
    }

    own = list(addresses(project, ours).values())
    with_their_ids = addresses(project, theirs | {"slug": "ours"}).values()
    for url in dict.fromkeys([*own, *with_their_ids]):
        with transaction.atomic():
            read = cast.admin.get(f"{url}?{urlencode(foreign)}", follow=True)
            written = cast.admin.post(f"{url}?id={foreign['id']}", usual | foreign, follow=True)
            assert b"Theirs" not in read.getvalue() + written.getvalue(), url
            assert everything_in(elsewhere) == before, url
            transaction.set_rollback(True)
        assert url in own or {read.status_code, written.status_code} <= {403, 404, 405}, url


def everything_in(project):
    """Its own rows, and those that point at them."""
    owned = [project.transcripts, project.failures, project.runs, project.rubrics, project.datasets]
    owned += [project.scripts, project.modes, project.memberships, project.tokens, project.bots]
    pointing = ("entries", "results", "tags", "comments", "examples", "labels", "failures")
    counts = [project.transcripts.filter(**{f"{name}__isnull": False}).count() for name in pointing]
    return [list(each.order_by("pk").values_list()) for each in owned], counts
