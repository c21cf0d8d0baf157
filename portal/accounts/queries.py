from hashlib import sha256

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.db.models.functions import Now

from portal.accounts.models import Invitation, Project, Role, User
from portal.accounts.names import slug_of


def projects_of(user: User) -> QuerySet[Project]:
    if user.is_instance_admin:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user)


def project_named(name: str) -> Project:
    if project := Project.objects.filter(slug=slug_of(name)).first():
        return project
    known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
    raise ValidationError(f"There is no project “{name}”. Projects: {known}.")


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
