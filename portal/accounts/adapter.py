"""allauth's hooks. An account comes only from an invitation, whichever way its owner signs in."""

import logging
from typing import Any
from urllib.parse import urlsplit

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib import messages
from django.http import HttpRequest
from django.shortcuts import redirect

from portal.accounts.models import User
from portal.accounts.queries import invitation_for

logger = logging.getLogger(__name__)


class InvitationOnlyAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def get_password_change_redirect_url(self, request: HttpRequest) -> str:
        return "/"

    def send_mail(self, *args: Any) -> None:
        """An error page would tell a stranger that the address has an account."""
        try:
            super().send_mail(*args)
        except OSError:
            logger.exception("A mail could not be sent. Check TURNMARK_MAIL_URL.")


class SingleSignOnAdapter(DefaultSocialAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest, sociallogin: Any) -> bool:
        return True  # Whoever has no invitation was turned away before this.

    def populate_user(self, request: HttpRequest, sociallogin: Any, data: Any) -> Any:
        user = sociallogin.user
        user.email = (data.get("email") or "").lower()
        user.name = (data.get("name") or user.email)[:100]
        return user

    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> None:
        if sociallogin.is_existing:
            return
        email = sociallogin.user.email
        token = urlsplit(sociallogin.state.get("next", "")).path.removeprefix("/join/").strip("/")
        if not email or User.objects.filter(email=email).exists():
            self._turn_away(request, "Your provider gave no verified email address for you.")
        if not invitation_for(token):
            self._turn_away(
                request, "You have no account yet. Ask a project's admin for an invitation."
            )

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        self._turn_away(request, "Signing in through your provider did not work. Try again.")

    def _turn_away(self, request: HttpRequest, why: str) -> None:
        messages.error(request, why)
        raise ImmediateHttpResponse(redirect("account_login"))
