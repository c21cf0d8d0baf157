import secrets
from collections.abc import Collection
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from portal.accounts.models import Invitation, Membership, Project, Role, User
from portal.accounts.names import slug_of
from portal.accounts.queries import hash_token

INVITATION_LIFE = timedelta(days=7)


@transaction.atomic
def create_project(*, name: str, by: User) -> Project:
    project, created = Project.objects.get_or_create(slug=slug_of(name), defaults={"name": name})
    if not created:
        raise ValidationError("A project already has this name. Choose another.")
    Membership.objects.create(project=project, user=by, roles=[Role.ADMIN])
    return project


def ensure_project(*, name: str) -> Project:
    """For commands, which act for the operator. Instance administrators see the project."""
    return Project.objects.get_or_create(slug=slug_of(name), defaults={"name": name})[0]


def delete_project(*, project: Project) -> None:
    project.delete()


def invite_member(*, project: Project | None, roles: Collection[str], by: User | None) -> str:
    """Return the link's path. Only its hash is kept, so it cannot be shown again."""
    token = secrets.token_urlsafe(32)
    Invitation.objects.create(
        token_hash=hash_token(token),
        project=project,
        roles=list(roles),
        created_by=by,
        expires_at=timezone.now() + INVITATION_LIFE,
    )
    return reverse("join", args=[token])


@transaction.atomic
def invite_first_administrator() -> str | None:
    Invitation.objects.filter(project=None).delete()
    if User.objects.filter(is_instance_admin=True).exists():
        return None
    return invite_member(project=None, roles=[], by=None)


def revoke_invitation(*, invitation: Invitation) -> None:
    invitation.delete()


@transaction.atomic
def accept_invitation(*, invitation: Invitation, user: User) -> None:
    """Use up the invitation. A user who is new is saved only if that succeeds."""
    used, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if not used:
        raise ValidationError("This link has just been used. Ask for a new one.")
    user.is_instance_admin |= invitation.project is None
    user.save()
    if invitation.project:
        membership, _ = invitation.project.memberships.get_or_create(
            user=user, defaults={"roles": invitation.roles}
        )
        change_roles(membership=membership, roles={*membership.roles, *invitation.roles})


@transaction.atomic
def change_roles(*, membership: Membership, roles: Collection[str]) -> None:
    """With no roles, the member leaves the project."""
    members = membership.project.memberships
    if Role.ADMIN not in roles:
        admins = members.filter(roles__contains=[Role.ADMIN]).select_for_update()
        if list(admins) == [membership]:
            raise ValidationError("A project needs an admin. Make someone else an admin first.")
        membership.project.invitations.filter(created_by=membership.user).delete()
    if roles:
        membership.roles = [role for role in Role.values if role in roles]
        membership.save()
    else:
        membership.delete()


@transaction.atomic
def change_account(*, user: User, by: User, **columns: bool) -> None:
    """A closed account's sessions and tokens stop working. What it wrote stays."""
    admins = User.objects.filter(is_instance_admin=True, is_active=True).order_by("pk")
    if user == by or by not in admins.select_for_update():  # So one of them always remains.
        raise ValidationError("Ask another instance administrator to change your own account.")
    User.objects.filter(pk=user.pk).update(**columns)
    if not all(columns.values()):
        Invitation.objects.filter(created_by=user).delete()
