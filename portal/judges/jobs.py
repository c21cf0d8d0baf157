import time

from django.core.exceptions import ValidationError

from evals.scoring.judge_check import check_judge, tokens_for_check
from portal.embedded import local_judge
from portal.environment import SetupError
from portal.judges import actions
from portal.judges.connecting import consult
from portal.judges.models import Activity, Judge
from portal.refusals import words_of
from portal.work.jobs import GAVE_UP, on_giving_up

REPORT_SECONDS = 0.5


class _CancelledError(Exception):
    pass


def give_up(judge_id: int) -> None:
    actions.end_activity(judge=Judge.objects.get(pk=judge_id), problem=GAVE_UP)


@on_giving_up(give_up)
def install_model(judge_id: int) -> None:
    judge = Judge.objects.get(pk=judge_id)
    reported = 0.0

    def report(done: int, total: int) -> None:
        nonlocal reported
        if time.monotonic() - reported > REPORT_SECONDS:
            reported = time.monotonic()
            if not actions.report_download(judge=judge, done=done, total=total):
                raise _CancelledError

    try:
        local_judge.install(judge.model, report)
    except _CancelledError:
        return
    except SetupError as error:
        actions.end_activity(judge=judge, problem=str(error))
    else:
        actions.end_activity(judge=judge)


@on_giving_up(give_up)
def check(judge_id: int) -> None:
    if not (judge := Judge.objects.filter(pk=judge_id, activity=Activity.CHECKING).first()):
        return
    try:
        outcome = consult(judge, check_judge, tokens=tokens_for_check())
    except ValidationError as error:
        actions.end_activity(judge=judge, problem=words_of(error))
    else:
        actions.record_check(judge=judge, check=outcome)
