"""Two people never get the same item."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from portal.accounts.models import User
from portal.triage import queries
from portal.triage.models import Claim, Failure

CLAIM = timedelta(minutes=5)


@transaction.atomic
def claim_failure(*, failure: Failure, by: User) -> User:
    """Let go of any other item, and return who has this one now."""
    now = timezone.now()
    Claim.objects.filter(Q(user=by) | Q(failure=failure, until__lte=now)).delete()
    mine = Claim(failure=failure, user=by, until=now + CLAIM)
    Claim.objects.bulk_create([mine], ignore_conflicts=True)
    held = Claim.objects.filter(pk=failure.pk).select_related("user").first()
    return held.user if held else by  # Whoever had it may just have moved on.


def claim_first(*, queue: QuerySet[Failure], by: User) -> Failure | None:
    while failure := queries.unclaimed(queue, by).first():
        if claim_failure(failure=failure, by=by) == by:
            return failure
    return None
