from collections.abc import Sequence

from portal.accounts.models import User
from portal.calibration.actions.sightings import record_case_sightings, record_sightings
from portal.runs.models import Result
from portal.triage.models import Failure


def record_items_seen(*, user: User, failures: Sequence[Failure]) -> None:
    """Listing an item shows a verdict: its result's or, for a bare flag, a person's."""
    shown = [each.result_id for each in failures if each.result_id]
    record_sightings(user=user, results=Result.objects.filter(pk__in=shown))
    flags = [each for each in failures if each.rubric and not each.result_id]
    for rubric in {each.rubric for each in flags if each.rubric}:
        ids = [each.transcript_id for each in flags if each.rubric == rubric]
        record_case_sightings(user=user, about=rubric, ids=ids)
