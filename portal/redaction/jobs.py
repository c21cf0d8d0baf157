from collections.abc import Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import F

from evals.conversation import RawConversation
from evals.sanitizer.outcome import Refusal, Sanitized
from portal.environment import SetupError
from portal.redaction.actions import end_sweep
from portal.redaction.models import Sweep
from portal.transcripts.actions import lock_transcripts
from portal.transcripts.models import Transcript
from portal.transcripts.queries import policy_of, remembered_in
from portal.transcripts.sanitizing import load_sanitizer
from portal.work.jobs import GAVE_UP, on_giving_up
from portal.workflows.removal import rewrite_discussions, rewrite_transcripts

STRIDE = 100


def give_up(sweep_id: int) -> None:
    end_sweep(sweep_id=sweep_id, problem=GAVE_UP)


@on_giving_up(give_up)
def sweep(sweep_id: int) -> timedelta | None:
    if not (current := Sweep.objects.filter(pk=sweep_id, ended_at=None).first()):
        return None
    project = current.project
    ahead = project.transcripts.filter(pk__gt=current.cursor).order_by("pk")
    stride = list(ahead.defer("search_text")[:STRIDE])
    if not stride:
        if remembered := remembered_in(project):
            rewrite_discussions(project, remembered)
        end_sweep(sweep_id=sweep_id)
        return None
    try:
        outcomes = _resanitize(current, stride) if current.resanitizes else {}
    except SetupError as error:
        end_sweep(sweep_id=sweep_id, problem=str(error))
        return None
    _apply(current, stride, outcomes)
    return timedelta(0)


def _resanitize(sweep: Sweep, stride: Sequence[Transcript]) -> dict[int, Sanitized | Refusal]:
    raws = [RawConversation(**dict(transcript.conversation)) for transcript in stride]
    outcomes = load_sanitizer().sanitize(raws, policy_of(sweep.project))
    return {transcript.pk: outcome for transcript, outcome in zip(stride, outcomes, strict=True)}


@transaction.atomic
def _apply(
    sweep: Sweep, stride: Sequence[Transcript], outcomes: dict[int, Sanitized | Refusal]
) -> None:
    lock_transcripts(sweep.project)
    read = {each.pk: (each.rewrites, each.fields) for each in stride}
    rows = Transcript.objects.filter(pk__in=read).values_list("pk", "rewrites", "fields")
    unmoved = Sweep.objects.filter(pk=sweep.pk, cursor=sweep.cursor)
    if {pk: (rewrites, fields) for pk, rewrites, fields in rows} != read or not unmoved.exists():
        return  # Someone changed them meanwhile, so the next turn reads them again.
    clean = {pk: each.conversation for pk, each in outcomes.items() if isinstance(each, Sanitized)}
    changed = rewrite_transcripts(stride, remembered_in(sweep.project), clean)
    unmoved.update(
        cursor=stride[-1].pk,
        done=F("done") + len(stride),
        changed=F("changed") + changed,
        refused=F("refused") + len(outcomes) - len(clean),
    )
