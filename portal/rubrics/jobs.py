from django.core.exceptions import ValidationError
from django.db import transaction

from evals.scoring import propose_counterexamples, tokens_needed
from portal.judges.connecting import consult
from portal.judges.models import Judge
from portal.refusals import words_of
from portal.rubrics.actions.examples import end_proposing, write_example
from portal.rubrics.models import Expectation, Rubric
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of
from portal.transcripts.sanitizing import sanitize_here
from portal.work.jobs import GAVE_UP, on_giving_up


def give_up(rubric_id: int, *ids: int) -> None:
    end_proposing(rubric_id=rubric_id, problem=GAVE_UP)


@on_giving_up(give_up)
def propose(rubric_id: int, transcript_id: int, judge_id: int) -> None:
    if not (rubric := Rubric.objects.filter(pk=rubric_id, is_proposing=True).first()):
        return
    try:
        _propose(rubric, Transcript.objects.get(pk=transcript_id), Judge.objects.get(pk=judge_id))
    except ValidationError as error:
        end_proposing(rubric_id=rubric_id, problem=words_of(error))


def _propose(rubric: Rubric, passing: Transcript, judge: Judge) -> None:
    definition, conversation = rubric.latest.definition, passing.conversation
    if settings_of(rubric.project).holds(passing):
        raise ValidationError("The passing example needs a redaction review first.")
    proposals = consult(
        judge,
        lambda client: propose_counterexamples(definition, conversation, client),
        tokens=2 * tokens_needed(definition, conversation),
    )
    sanitized = sanitize_here(rubric.project, [each.conversation for each in proposals])
    with transaction.atomic():
        for proposal, clean in zip(proposals, sanitized, strict=True):
            write_example(
                rubric=rubric,
                sanitized=clean,
                parent=passing,
                expect=Expectation.FAIL,
                note=proposal.note,
                evidence_turns=proposal.evidence,
                is_model_written=True,
                is_proposed=True,
            )
        end_proposing(rubric_id=rubric.pk)
