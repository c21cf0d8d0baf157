"""Whose approvals a version has, and whose it still needs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from portal.accounts.models import Role, User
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
    project = version.rubric.project
    reviews = version.reviews.select_related("reviewer")
    roles = version.approved_under
    if roles is None:
        roles = queries.approval_rule(project).roles
        # Someone who has left neither approves nor blocks for ever.
        stays = reviews.filter(reviewer__memberships__project=project)
        reviews = (stays | reviews.filter(reviewer__is_instance_admin=True)).distinct()
    return Approvals(_seat(roles or [ANYONE], list(reviews)), list(reviews))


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
