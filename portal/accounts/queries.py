from hashlib import sha256

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from portal.accounts.models import Invitation, Project, Role, User
from portal.accounts.names import find_by_name


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_instance_admin:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user)


def project_named(name: str) -> Project:
    return find_by_name(Project.objects.all(), name)


def roles_of(user: User, project: Project) -> set[str]:
    if user.is_instance_admin:
        return {Role.ADMIN}
    return set(project.memberships.get(user=user).roles)


def may_create_projects(user: User) -> bool:
    return user.is_instance_admin or user.memberships.filter(roles__contains=[Role.ADMIN]).exists()


def hash_token(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=Now())


def invitation_for(token: str) -> Invitation | None:
    return open_invitations().filter(token_hash=hash_token(token)).first()


def reviewers(project: Project) -> QuerySet[User]:
    """Whoever may do more than read."""
    members = project.memberships.exclude(roles=[Role.VIEWER]).values("user")
    able = Q(pk__in=members) | Q(is_instance_admin=True)
    return User.objects.filter(able, is_active=True).order_by("name")
