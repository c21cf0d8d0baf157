"""Whatever shows or exports a verdict to a person says so here, before they can see it."""

from collections.abc import Collection, Iterable
from typing import Any

from django.core.exceptions import EmptyResultSet
from django.db import connection
from django.db.models import BigIntegerField, Expression, F, QuerySet, Value
from django.db.models.functions import Cast

from portal.accounts.models import User
from portal.calibration.models import Question
from portal.rubrics.models import Rubric
from portal.runs.models import Result
from portal.transcripts.models import Transcript

# The lock waits for a deletion that is under way, which would break the foreign key.
_RECORD = """
    INSERT INTO calibration_sighting (user_id, transcript_id, rubric_id, question_id)
    SELECT %s, seen.* FROM ({}) AS seen (transcript_id, rubric_id, question_id)
    JOIN transcripts_transcript AS transcript ON transcript.id = seen.transcript_id
    WHERE NOT EXISTS (
        SELECT FROM calibration_sighting AS known
        WHERE known.user_id = %s AND known.transcript_id = seen.transcript_id
        AND (known.rubric_id = seen.rubric_id OR known.question_id = seen.question_id)
    )
    ORDER BY 2, 3 FOR KEY SHARE OF transcript
    ON CONFLICT DO NOTHING
"""


def record_sightings(*, user: User, results: QuerySet[Result] | Iterable[Result]) -> None:
    ids: Any = (
        results.values("pk") if isinstance(results, QuerySet) else [each.pk for each in results]
    )
    _record(user, Result.objects.filter(pk__in=ids), F("transcript"), F("version__rubric"), _id())


def record_case_sightings(*, user: User, about: Rubric | Question, ids: Collection[int]) -> None:
    """For people's verdicts on these transcripts, with or without a judge's."""
    columns = (_id(about.pk), _id()) if isinstance(about, Rubric) else (_id(), _id(about.pk))
    _record(user, Transcript.objects.filter(pk__in=ids), F("pk"), *columns)


def _id(pk: int | None = None) -> Cast:
    return Cast(Value(pk), BigIntegerField())


def _record(user: User, rows: QuerySet[Result | Transcript], *columns: Expression | F) -> None:
    try:
        sql, parameters = rows.values_list(*columns).query.sql_with_params()
    except EmptyResultSet:
        return
    with connection.cursor() as cursor:
        cursor.execute(_RECORD.format(sql), [user.pk, *parameters, user.pk])
