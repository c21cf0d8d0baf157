from typing import Any

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.core.management.base import CommandError, CommandParser
from django.urls import reverse

from portal.accounts.models import User
from portal.console import TurnmarkCommand


class Command(TurnmarkCommand):
    help = "Print a link with which a person chooses a new password. It works once, for a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        if not (user := User.objects.filter(email=email.strip().lower()).first()):
            raise CommandError("No account has that email address.")
        parts = [user_pk_to_url_str(user), default_token_generator.make_token(user)]
        site = settings.PUBLIC_URL or "http://127.0.0.1:8000"
        self.stdout.write(site + reverse("account_reset_password_from_key", args=parts))
