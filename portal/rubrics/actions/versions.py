from collections.abc import Collection, Sequence

from django.core.exceptions import ValidationError
from django.db import transaction

from evals.rubric import Rubric as Definition
from portal.accounts.models import Project, User
from portal.accounts.names import slug_of
from portal.accounts.queries import roles_of
from portal.rubrics.models import ApprovalRule, Rubric, State, Version

RESERVED = ("new", "import", "export")  # These are pages.


class EditConflictError(Exception):
    """Someone saved another version since the one that this edit started from."""


def lock_rubric(rubric: Rubric) -> None:
    rubric.refresh_from_db(from_queryset=Rubric.objects.select_for_update())


@transaction.atomic
def create_rubric(
    *, project: Project, name: str, definition: Definition, by: User | None, caveat: str = ""
) -> Rubric:
    columns = {"name": name, "does_not_prove": caveat}
    rubric, is_new = project.rubrics.get_or_create(slug=slug_of(name), defaults=columns)
    if not is_new or rubric.slug in RESERVED:
        raise ValidationError(f"The name “{name}” is taken. Choose another.")
    rubric.versions.create(number=1, stored=definition.model_dump(mode="json"), author=by)
    return rubric


@transaction.atomic
def revise_rubric(
    *,
    rubric: Rubric,
    definition: Definition,
    by: User | None,
    note: str = "",
    base: int | None = None,
) -> Version:
    """A change makes a new version, which nobody has approved. A review in progress goes on."""
    lock_rubric(rubric)
    if rubric.is_builtin:
        raise ValidationError(f"“{rubric}” is built in. Edit the scripts instead.")
    latest = rubric.latest
    if definition == latest.definition:
        return latest
    if base not in (None, latest.number):
        raise EditConflictError
    return rubric.versions.create(
        number=latest.number + 1,
        stored=definition.model_dump(mode="json"),
        state=State.IN_REVIEW if latest.state == State.IN_REVIEW else State.DRAFT,
        note=note,
        author=by,
    )


def rename_rubric(*, rubric: Rubric, name: str) -> None:
    """Its slug stays, so that links and commands keep working."""
    Rubric.objects.filter(pk=rubric.pk).update(name=name)


def restore_version(*, version: Version, by: User) -> Version:
    note = f"Restored version {version.number}."
    return revise_rubric(rubric=version.rubric, definition=version.definition, note=note, by=by)


@transaction.atomic
def freeze_steps(*, version: Version, steps: Sequence[str]) -> Version:
    """If two runs draft steps at once, both go on with those that were stored first."""
    locked = Version.objects.select_for_update().get(pk=version.pk)
    if locked.lacks_steps:
        stored = locked.stored | {"steps": list(steps)}
        Version.objects.filter(pk=version.pk).update(stored=stored, steps_were_drafted=True)
    return Version.objects.select_related("rubric").get(pk=version.pk)


def set_retired(*, rubric: Rubric, is_retired: bool) -> None:
    Rubric.objects.filter(pk=rubric.pk).update(is_retired=is_retired)


def request_review(*, version: Version) -> None:
    Version.objects.filter(pk=version.pk, state=State.DRAFT).update(state=State.IN_REVIEW)


@transaction.atomic
def give_review(*, version: Version, approves: bool, by: User) -> None:
    rubric = version.rubric
    lock_rubric(rubric)
    latest = rubric.latest
    if latest != version:
        raise ValidationError(f"Version {latest.number} was saved meanwhile. Read it, then review.")
    if latest.is_approved or rubric.is_retired:
        raise ValidationError("This version is no longer in review.")
    roles = sorted(roles_of(by, rubric.project))
    version.reviews.update_or_create(reviewer=by, defaults={"approves": approves, "roles": roles})
    request_review(version=version)


def set_approval_rule(*, project: Project, roles: Collection[str]) -> None:
    ApprovalRule.objects.update_or_create(project=project, defaults={"roles": list(roles)})
