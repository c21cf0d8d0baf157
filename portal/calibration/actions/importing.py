"""Labels from a file. Its ids may be raw, so they are reported to the importer and never stored."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import BinaryIO, NamedTuple

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.db.models import QuerySet

from evals.readers import Rejection, UnreadableError
from evals.readers.labels import Row, read_labels
from portal.accounts.models import Project
from portal.accounts.names import slug_of
from portal.calibration.models import Question
from portal.datasets.models import Dataset
from portal.datasets.queries import members
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.identity import source_key
from portal.transcripts.models import Origin, Transcript
from portal.transcripts.queries import hash_key, listed

MAX_QUESTIONS, MAX_VALUES = 200, 200

_STORE = """
    INSERT INTO calibration_label
        (question_id, transcript_id, turn, rater, value, evidence_turns, note)
    SELECT *, '{}', '' FROM unnest(%s::bigint[], %s::bigint[], %s::int[], %s::text[], %s::text[])
    ON CONFLICT ON CONSTRAINT one_label DO UPDATE SET value = excluded.value
"""


@dataclass
class Receipt:
    imported: int = 0
    questions: list[Question] = field(default_factory=list)
    unmatched: Counter[str] = field(default_factory=Counter)  # Rows, by id.
    ambiguous: Counter[str] = field(default_factory=Counter)
    rejected: list[Rejection] = field(default_factory=list)


class _Match(NamedTuple):
    pk: int
    turn_count: int


@transaction.atomic
def import_labels(*, project: Project, file: BinaryIO, dataset: Dataset | None = None) -> Receipt:
    """A rater's label replaces the one that an earlier file gave for the same place."""
    lock_transcripts(project)
    receipt, by_question = Receipt(), defaultdict[str, list[tuple[int, Row]]](list)
    slug = cache(slug_of)
    among = members(dataset) if dataset else listed(project)
    try:
        for transcript, row in _matched(read_labels(file), project, among, receipt):
            by_question[slug(row.question)].append((transcript, row))
    except UnreadableError as error:
        raise ValidationError(f"The file cannot be read. {error}") from None
    if len(by_question) > MAX_QUESTIONS:
        raise ValidationError(f"It has over {MAX_QUESTIONS} questions. Check that column.")
    for rows in by_question.values():
        _store(_question(project, rows[0][1].question), rows, receipt)
    return receipt


def _matched(
    rows: Iterable[Row | Rejection], project: Project, among: QuerySet[Transcript], receipt: Receipt
) -> Iterator[tuple[int, Row]]:
    by_key, by_id = (defaultdict[str, list[_Match]](list) for _ in range(2))
    columns = ("pk", "turn_count", "origin", "source_key", "source_id")
    for pk, turn_count, origin, key, source_id in among.values_list(*columns):
        by_id[source_id].append(match := _Match(pk, turn_count))
        if origin == Origin.IMPORTED:
            by_key[key].append(match)
    secret = hash_key(project)

    @cache
    def candidates(source_id: str) -> list[_Match]:
        # The hash also finds a conversation whose id the sanitizer replaced.
        return by_key[source_key(source_id, secret)] or by_id[source_id]

    for row in rows:
        if isinstance(row, Rejection):
            receipt.rejected.append(row)
        elif len(found := candidates(row.conversation_id)) != 1:
            (receipt.ambiguous if found else receipt.unmatched)[row.conversation_id] += 1
        elif (row.turn or 0) >= (count := found[0].turn_count):
            cause = f"Its conversation has only the turns 0 to {count - 1}."
            receipt.rejected.append(Rejection(row.position, cause))
        else:
            yield found[0].pk, row


def _question(project: Project, name: str) -> Question:
    """One that is named after a rubric counts for it, once a person has said what values mean."""
    rubric = project.rubrics.filter(slug=slug_of(name)).first()
    question, is_new = project.questions.get_or_create(
        slug=slug_of(name), is_imported=True, defaults={"name": name, "rubric": rubric}
    )
    if is_new and rubric:
        question.versions.add(rubric.latest)
    return question


def _store(question: Question, rows: list[tuple[int, Row]], receipt: Receipt) -> None:
    # In any letter case, a name or a value is the one that was first seen.
    raters, values = (
        {
            each.casefold(): each
            for each in question.labels.values_list(column, flat=True).distinct()
        }
        for column in ("rater", "value")
    )
    given: dict[tuple[int, int | None, str], str] = {}
    contradicted = set()
    for transcript, row in rows:
        place = (transcript, row.turn, raters.setdefault(row.rater.casefold(), row.rater))
        value = values.setdefault(row.value.casefold(), row.value)
        if given.setdefault(place, value) != value:
            contradicted.add(place)
            cause = "An earlier row gives this rater another value here. Both are left out."
            receipt.rejected.append(Rejection(row.position, cause))
    if len(values) > MAX_VALUES:
        raise ValidationError(f"“{question}” has over {MAX_VALUES} values. Check that column.")
    kept = [(question.pk, *place, v) for place, v in given.items() if place not in contradicted]
    if kept:
        with connection.cursor() as cursor:
            cursor.execute(_STORE, list(map(list, zip(*kept, strict=True))))
    receipt.imported += len(kept)
    receipt.questions.append(question)
