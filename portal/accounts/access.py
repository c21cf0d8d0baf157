"""Who may open a view. Every project page passes the one lookup here."""

from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404

from portal.accounts import queries
from portal.accounts.models import Project, Role, User

View = Callable[..., HttpResponseBase]


class Ability(StrEnum):
    VIEW = "view"
    REVIEW = "review"  # Import, curate, export, write rubrics, run and triage.
    MANAGE = "manage"  # Members, the redaction policy and deletion.


ROLES_WITH = {
    Ability.VIEW: set(Role),
    Ability.REVIEW: set(Role) - {Role.VIEWER},
    Ability.MANAGE: {Role.ADMIN},
}


class SignedInRequest(HttpRequest):
    user: User


class ProjectRequest(SignedInRequest):
    project: Project
    abilities: set[Ability]


def project_view(ability: Ability) -> Callable[[View], View]:
    """Outsiders get 404, so they cannot learn that a project exists; members may get 403."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: ProjectRequest, project: str, **kwargs: Any) -> HttpResponseBase:
            request.project = get_object_or_404(queries.projects_of(request.user), slug=project)
            request.abilities = abilities_of(request.user, request.project)
            require(request, ability)
            return view(request, **kwargs)

        guarded.ability = ability  # type: ignore[attr-defined]
        return guarded

    return decorate


def abilities_of(user: User, project: Project) -> set[Ability]:
    roles = queries.roles_of(user, project)
    return {each for each in Ability if ROLES_WITH[each] & roles}


def require(request: ProjectRequest, ability: Ability) -> None:
    if ability not in request.abilities:
        raise PermissionDenied("Your role in this project does not allow this. Ask its admin.")


def instance_admin_view(view: View) -> View:
    @wraps(view)
    def guarded(request: SignedInRequest, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_instance_admin:
            raise PermissionDenied("Only an instance administrator can do this.")
        return view(request, **kwargs)

    return guarded


def current_project(request: HttpRequest) -> dict[str, Any]:
    """Gives templates `project` and `can.review`, `can.manage`."""
    return {
        "project": getattr(request, "project", None),
        "can": dict.fromkeys(getattr(request, "abilities", ()), True),
    }


def ways_to_sign_in(request: HttpRequest) -> dict[str, Any]:
    provider = settings.SINGLE_SIGN_ON and settings.SINGLE_SIGN_ON["name"]
    return {"sign_in": {"provider": provider, "has_mail": bool(settings.MAIL_URL)}}
