"""Whose approvals a version has, and whose it still needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from django.db.models import Q

from portal.accounts.models import Project, Role, User
from portal.accounts.queries import reviewers
from portal.rubrics import queries
from portal.rubrics.models import APPROVING_ROLES, Review, Version

ANYONE = ""


@dataclass(frozen=True)
class Seat:
    role: str
    review: Review | None

    @property
    def title(self) -> str:
        return Role(self.role).label if self.role else "Any one member"


@dataclass(frozen=True)
class Approvals:
    seats: list[Seat]
    reviews: list[Review]

    @property
    def objections(self) -> list[Review]:
        return [review for review in self.reviews if not review.approves]

    @property
    def are_complete(self) -> bool:
        return all(seat.review for seat in self.seats) and not self.objections

    @property
    def are_fewer_than_usual(self) -> bool:
        return len(self.seats) < len(APPROVING_ROLES)

    def wait_for(self, user: User, roles: set[str]) -> bool:
        """Whether this person's approval would fill one more seat."""
        if any(review.reviewer_id == user.pk for review in self.reviews):
            return False
        theirs = Review(reviewer=user, roles=list(roles), approves=True)
        then = _seat([seat.role for seat in self.seats], [*self.reviews, theirs])
        return _filled(then) > _filled(self.seats)


def approvals_of(version: Version) -> Approvals:
    return approvals_in(version.rubric.project, [version])[version]


def approvals_in(project: Project, versions: Sequence[Version]) -> dict[Version, Approvals]:
    rule = queries.approval_rule(project).roles
    # Someone who has left neither approves nor blocks for ever.
    counting = Q(version__approved_under__isnull=False) | Q(reviewer__in=reviewers(project))
    reviews = Review.objects.filter(counting, version__in=versions).select_related("reviewer")

    def of(version: Version) -> Approvals:
        own = [review for review in reviews if review.version_id == version.pk]
        roles = rule if version.approved_under is None else version.approved_under
        return Approvals(_seat(roles or [ANYONE], own), own)

    return {version: of(version) for version in versions}


def _seat(roles: Sequence[str], reviews: Sequence[Review]) -> list[Seat]:
    """Fill as many seats as possible, though a person with several roles fills only one."""
    approving = [review for review in reviews if review.approves]
    candidates = [
        [*[each for each in approving if role in (ANYONE, *each.roles)][: len(roles)], None]
        for role in roles
    ]
    seatings = (
        [Seat(role, review) for role, review in zip(roles, chosen, strict=True)]
        for chosen in product(*candidates)
    )
    return max(seatings, key=lambda seats: (_filled(seats), -sum(bool(s.review) for s in seats)))


def _filled(seats: Sequence[Seat]) -> int:
    return len({seat.review.reviewer_id for seat in seats if seat.review})
