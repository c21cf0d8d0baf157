import secrets

from django.utils import timezone

from portal.accounts.models import Project, User
from portal.accounts.queries import hash_token
from portal.api.models import Token


def create_token(*, project: Project, name: str, is_ingest_only: bool, by: User) -> str:
    """Only its hash is kept, so it cannot be shown again."""
    secret = f"tm_{secrets.token_urlsafe(32)}"
    project.tokens.create(
        user=by, name=name, token_hash=hash_token(secret), is_ingest_only=is_ingest_only
    )
    return secret


def revoke_token(*, token: Token) -> None:
    token.delete()


def note_use(*, token: Token) -> None:
    if token.used_on != (today := timezone.now().date()):
        Token.objects.filter(pk=token.pk).update(used_on=today)
