import re
from urllib.parse import urlsplit

import httpx
import pytest
from django.contrib.auth import get_user
from django.core import mail
from django.test import Client, override_settings
from oidc_provider_mock import run_server_in_thread

from portal import environment
from portal.accounts.actions import invite_member
from portal.accounts.models import User
from tests.support.cast import text_of

PASSWORD = "plenty of words"


@pytest.fixture
def quinn(cast):
    cast.qa.user.set_password(PASSWORD)
    cast.qa.user.save()
    return cast.qa.user


def sign_in(password, email="quinn@example.com"):
    (client := Client()).post("/sign-in/", {"login": email, "password": password})
    return get_user(client).is_authenticated


def test_five_wrong_passwords_close_one_account_for_a_while(cast, quinn):
    assert sign_in(PASSWORD)
    assert not any(sign_in("a guess") for _ in range(5))
    assert not sign_in(PASSWORD)


@pytest.mark.parametrize("way", ["mail", "command"])
def test_a_reset_link_works_once(quinn, turnmark, way):
    if way == "mail":
        mail.outbox.clear()
        answers = [
            Client().post("/password/reset/", {"email": e}).url
            for e in ("no@example.com", quinn.email)
        ]
        assert (answers[0], len(mail.outbox)) == (answers[1], 1)
    said = (
        mail.outbox[0].body
        if way == "mail"
        else turnmark("reset_password", "Quinn@example.com").out
    )
    link, client = urlsplit(re.search(r"http\S+", said)[0]).path, Client()

    client.post(client.get(link).url, dict.fromkeys(["password1", "password2"], "some newer words"))

    assert (sign_in("some newer words"), sign_in(PASSWORD)) == (True, False)
    assert "no longer works" in text_of(Client().get(link, follow=True))


@pytest.fixture
def through_provider(database, monkeypatch):
    """Sign in at a real OpenID Connect provider, which vouches for these claims."""
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
    with run_server_in_thread() as server:
        url = f"http://127.0.0.1:{server.server_port}"
        for name, value in {"URL": url, "CLIENT_ID": "turnmark", "CLIENT_SECRET": "s"}.items():
            monkeypatch.setenv(f"TURNMARK_OIDC_{name}", value)

        def sign_in(start="/sign-in/", **claims):
            client = Client()
            httpx.put(f"{url}/users/someone", json=claims).raise_for_status()
            link = re.search(r'href="(/oidc/[^"]+)', client.get(start).content.decode())[1]
            back = httpx.post(client.get(link).url, data={"sub": "someone"}).headers["Location"]
            return client, client.get(back, follow=True)

        app = environment.single_sign_on()
        with override_settings(
            SINGLE_SIGN_ON=app, SOCIALACCOUNT_PROVIDERS={"openid_connect": {"APPS": [app]}}
        ):
            yield sign_in


@pytest.mark.parametrize("is_verified", [True, False])
def test_only_a_verified_address_opens_an_existing_account(quinn, through_provider, is_verified):
    client, _ = through_provider(email="Quinn@example.com", email_verified=is_verified)

    assert get_user(client).pk == (quinn.pk if is_verified else None)


def test_a_stranger_needs_an_invitation_whatever_the_provider_says(cast, project, through_provider):
    claims = {"email": "new@example.com", "email_verified": True, "name": "Noor New"}
    _, page = through_provider(**claims)
    assert "no account yet" in text_of(page)
    assert not User.objects.filter(name="Noor New").exists()

    link = invite_member(project=project, roles=["qa"], by=cast.admin.user)
    client, _ = through_provider(link, **claims)
    client.post(link)

    assert project.memberships.get(user__name="Noor New").roles == ["qa"]
