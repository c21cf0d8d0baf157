"""A look at an upload before it is imported. It holds raw text, and none of it is stored."""

from itertools import islice
from typing import Any

from evals.conversation import Conversation, RawConversation
from evals.readers import AmbiguousError, Found, Question, Rejection, UnreadableError
from evals.value import Value
from portal.imports import queries
from portal.imports.models import Import
from portal.imports.spool import SpoolGoneError
from portal.transcripts.sanitizing import sanitize_here
from portal.work import errands

SAMPLE = 3
RECORDS_TRIED = 50


class Preview(Value):
    format: str = ""
    pairs: list[tuple[RawConversation, Conversation]] = []
    rejections: list[Rejection] = []
    problem: str = ""
    questions: tuple[Question, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    hint: str = ""


def ask_worker(import_run: Import) -> Preview:
    return Preview.model_validate(errands.ask(_answer, import_id=import_run.pk))


def _answer(import_id: int) -> Any:
    return look_at(Import.objects.get(pk=import_id)).model_dump(mode="json")


def look_at(import_run: Import) -> Preview:
    try:
        _, records = queries.open_records(import_run)
        tried = list(islice(records, RECORDS_TRIED))
    except AmbiguousError as error:
        return Preview(questions=error.questions, table=error.preview, hint=error.hint)
    except UnreadableError as error:
        return Preview(problem=str(error))
    except SpoolGoneError:
        return Preview(problem="The upload has been discarded.")
    found = [record for record in tried if isinstance(record, Found)][:SAMPLE]
    raws = [record.conversation for record in found]
    after = [each.conversation for each in sanitize_here(import_run.project, raws)]
    return Preview(
        format=found[0].format if found else "",
        pairs=list(zip(raws, after, strict=True)),
        rejections=[record for record in tried if isinstance(record, Rejection)][:SAMPLE],
    )
