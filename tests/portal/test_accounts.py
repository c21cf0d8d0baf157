from datetime import timedelta

from django.test import Client
from django.utils import timezone

from portal.accounts.actions import invite_first_administrator
from portal.accounts.models import Invitation, Project, User
from portal.api.actions import create_token
from portal.transcripts.models import Transcript
from tests.support.cast import BAD, chat, ingest, rubric_named, run_of, text_of

ACCOUNT = {"name": "Nia New", "email": "Nia@Example.com", "password": "plenty of words"}


def test_the_first_link_makes_one_administrator_and_then_stops_working(database):
    link = invite_first_administrator()

    Client().post(link, ACCOUNT)
    again = Client().post(link, ACCOUNT | {"email": "other@example.com"})

    assert [(u.email, u.is_instance_admin) for u in User.objects.all()] == [
        ("nia@example.com", True)
    ]
    assert again.status_code == 404
    assert invite_first_administrator() is None


def test_an_invitation_gives_its_roles_and_the_member_can_sign_in(cast, project):
    link = cast.admin.submit("members", roles=["qa", "developer"]).context["link"]

    Client().post(link, ACCOUNT)

    assert project.memberships.get(user__name="Nia New").roles == ["qa", "developer"]
    credentials = {"login": "NIA@example.com", "password": ACCOUNT["password"]}
    assert "Shop" in text_of(Client().post("/sign-in/", credentials, follow=True))


def test_an_expired_invitation_is_refused(cast):
    link = cast.admin.submit("members", roles=["qa"]).context["link"]
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    assert Client().post(link, ACCOUNT).status_code == 404


def test_a_weak_password_is_refused_and_does_not_use_up_the_link(database):
    link = invite_first_administrator()

    assert "too short" in text_of(Client().post(link, ACCOUNT | {"password": "short"}))
    assert Invitation.objects.exists()


def test_the_members_page_says_how_to_share_an_address_that_only_this_machine_reaches(cast):
    page = cast.admin.get(cast.admin.url("members"), headers={"host": "127.0.0.1:8000"})

    assert "TURNMARK_PUBLIC_URL" in text_of(page)


def test_the_last_admin_cannot_step_down(cast, project):
    membership = project.memberships.get(user=cast.admin.user)

    page = cast.admin.submit("change_roles", membership.pk, roles=["qa"])

    assert "A project needs an admin" in text_of(page)
    assert project.memberships.get(user=cast.admin.user).roles == ["admin"]


def test_deleting_a_project_takes_everything_in_it(cast, project):
    ingest(project, chat("a", *BAD))
    run_of(rubric_named(project, "Time", kind="must_say", phrases=["PM"]))
    assert project.failures.exists()

    assert "Type “Shop”" in text_of(cast.admin.submit("delete_project", name="shop?"))
    cast.admin.submit("delete_project", name="Shop")

    assert [each.name for each in Project.objects.all()] == ["Elsewhere"]
    assert not Transcript.objects.exists()


def change_account(person, user, change):
    return person.post(f"/people/{user.pk}/{change}/", follow=True)


def test_a_closed_account_loses_its_session_tokens_and_invitations_until_reopened(cast, project):
    user = cast.admin.user
    token = create_token(project=project, name="CI", is_ingest_only=False, by=user)
    bearer = {"Authorization": f"Bearer {token}"}
    cast.admin.submit("members", roles=["admin"])
    assert project.invitations.exists()

    assert "Ada Admin Closed" in text_of(change_account(cast.operator, user, "close"))

    assert "Sign in to Turnmark" in text_of(cast.admin.open("overview"))
    assert Client().get("/api/v1/runs", headers=bearer).status_code == 401
    assert not project.invitations.exists()
    change_account(cast.operator, user, "reopen")
    assert Client().get("/api/v1/runs", headers=bearer).status_code == 200


def test_an_instance_administrator_can_hand_over_but_not_step_down_alone(cast):
    assert "Ask another" in text_of(change_account(cast.operator, cast.operator.user, "demote"))

    change_account(cast.operator, cast.qa.user, "promote")
    change_account(cast.qa, cast.operator.user, "demote")

    assert cast.operator.get("/people/").status_code == 403
    assert cast.qa.get("/people/").status_code == 200
