"""Every route names one of the rules here. A session cookie opens none of them."""

from typing import Any

from django.core.exceptions import PermissionDenied
from ninja.security import HttpBearer

from portal.accounts.access import Ability, abilities_of, require
from portal.accounts.queries import hash_token, projects_of
from portal.api.actions import note_use
from portal.api.models import Token


class ProjectToken(HttpBearer):
    def __init__(self, ability: Ability, *, is_ingest: bool = False) -> None:
        super().__init__()
        self.ability, self.is_ingest = ability, is_ingest

    def authenticate(self, request: Any, token: str) -> Token | None:
        known = Token.objects.filter(token_hash=hash_token(token), user__is_active=True)
        found = known.select_related("project", "user").first()
        if not found or not projects_of(found.user).filter(pk=found.project_id).exists():
            return None
        request.user, request.project = found.user, found.project
        request.abilities = abilities_of(found.user, found.project)
        require(request, self.ability)
        if found.is_ingest_only and not self.is_ingest:
            raise PermissionDenied("This token can only send conversations in.")
        note_use(token=found)
        return found


READ = ProjectToken(Ability.VIEW)
WRITE = ProjectToken(Ability.REVIEW)
INGEST = ProjectToken(Ability.REVIEW, is_ingest=True)
DELETE = ProjectToken(Ability.MANAGE)
