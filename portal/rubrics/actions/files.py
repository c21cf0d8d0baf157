"""Rubrics from YAML. Importing a file again changes only what the file changed."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db import transaction

from evals import rubric_file
from evals.conversation import RawConversation
from evals.rubric import GEvalRubric
from evals.sanitizer.outcome import Sanitized
from portal.accounts.models import Project, User
from portal.accounts.names import slug_of
from portal.rubrics import queries
from portal.rubrics.actions.examples import add_example, write_example
from portal.rubrics.actions.versions import create_rubric, revise_rubric
from portal.rubrics.literals import Sanitize, refuse_lost_literals
from portal.rubrics.models import Rubric, Version

RawFile = rubric_file.RubricFile[RawConversation]


def parse_rubrics(data: bytes) -> list[RawFile]:
    try:
        return rubric_file.parse(data)
    except rubric_file.RubricFileError as error:
        raise ValidationError(str(error)) from None


def import_rubrics(
    *, project: Project, files: Sequence[RawFile], sanitize: Sanitize, by: User | None
) -> list[Version]:
    for file in files:
        refuse_lost_literals(project, file.rubric, sanitize)
    examples = [sanitize(project, [each.conversation for each in file.examples]) for file in files]
    with transaction.atomic():
        versions = [_store_definition(project, file, by) for file in files]
        for version, file, sanitized in zip(versions, files, examples, strict=True):
            store_examples(version.rubric, file, sanitized)
    return versions


def _store_definition(project: Project, file: RawFile, by: User | None) -> Version:
    definition = file.rubric
    if not (rubric := project.rubrics.filter(name=file.name).first()):
        rubric = project.rubrics.filter(slug=slug_of(file.name)).first()
    if not rubric:
        return create_rubric(project=project, name=file.name, definition=definition, by=by).latest
    now = rubric.latest.definition
    # Steps are drafted once. A file that never had any does not ask for new ones.
    if isinstance(definition, GEvalRubric) and isinstance(now, GEvalRubric):  # noqa: SIM102
        if not definition.steps and definition.criteria == now.criteria:
            definition = definition.model_copy(update={"steps": now.steps})
    return revise_rubric(rubric=rubric, definition=definition, note="Imported from a file.", by=by)


def store_examples(rubric: Rubric, file: RawFile, sanitized: Sequence[Sanitized]) -> None:
    known = {each.transcript.turns: each.transcript for each in queries.examples_of(rubric)}
    for example, clean in zip(file.examples, sanitized, strict=True):
        columns = {
            "expect": example.expect,
            "note": example.note,
            "evidence_turns": example.evidence,
            "is_model_written": example.model_written,
        }
        if transcript := known.get(clean.conversation.turns):
            add_example(rubric=rubric, transcript=transcript, **columns)  # type: ignore[arg-type]
        else:
            write_example(rubric=rubric, sanitized=clean, **columns)  # type: ignore[arg-type]
