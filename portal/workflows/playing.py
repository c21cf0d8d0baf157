"""A live run first plays its scripts, and is then scored like any other."""

import asyncio
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q

from evals.conversation import RawConversation
from evals.result import Status
from evals.scoring.expectations import BOT_TROUBLE
from evals.scripts.bot import BotSettings
from evals.scripts.playing import SESSIONS, play
from evals.scripts.script import Script
from portal.environment import SetupError
from portal.runs.models import Result, Run, State
from portal.scripts.actions.live import store_played
from portal.scripts.queries import settings_of
from portal.transcripts.sanitizing import sanitize_here
from portal.triage.actions.queueing import lane_of
from portal.triage.models import Failure, Lane
from portal.webhooks.actions import announce_regression


def play_scripts(*, run: Run) -> None:
    """Those that have no conversation yet, or one that broke off and is to be retried."""
    is_scored = Exists(run.results.filter(transcript=OuterRef("transcript")))
    broke_off = Q(~is_scored, transcript__metadata__has_key=BOT_TROUBLE)
    waiting = list(run.playings.filter(Q(transcript=None) | broke_off).order_by("pk"))
    for start in range(0, len(waiting), SESSIONS):
        if not Run.objects.filter(pk=run.pk, start=run.start, state=State.RUNNING).exists():
            return
        batch = waiting[start : start + SESSIONS]
        scripts = [each.script.definition for each in batch if each.script]
        if len(scripts) < len(batch) or not (bot := batch[0].bot):
            raise SetupError("Its bot or one of its scripts has been deleted. Start a new run.")
        raws = asyncio.run(_play_all(scripts, settings_of(bot)))
        try:
            outcomes = sanitize_here(run.project, raws)
        except ValidationError as error:
            raise SetupError(error.message) from None
        for playing, sanitized in zip(batch, outcomes, strict=True):
            store_played(playing=playing, sanitized=sanitized)


async def _play_all(scripts: Sequence[Script], bot: BotSettings) -> list[RawConversation]:
    return await asyncio.gather(*(play(script, bot) for script in scripts))


def follow_scripts(*, run: Run, results: Sequence[Result]) -> None:
    """A script that fails again joins its item, and reopens it if it was marked as fixed."""
    families = dict(run.chosen.values_list("pk", "family"))
    for result in results:
        items = Failure.objects.filter(
            rubric=result.version.rubric_id, transcript__family=families[result.transcript_id]
        )
        earlier = items.exclude(transcript=result.transcript_id)
        earlier.filter(lane=Lane.UNSCORED).delete()
        lane = lane_of(result)
        if result.status != Status.FAILED or not (item := earlier.filter(lane=lane).last()):
            continue
        items.filter(transcript=result.transcript_id, lane=Lane.UNSCORED).delete()
        if items.filter(transcript=result.transcript_id).exists():
            continue
        is_back = item.fixed_at is not None
        item.transcript_id, item.result, item.turns = result.transcript_id, result, []
        item.score, item.is_regression = result.score or 0, item.is_regression or is_back
        if is_back:
            item.fixed_at = item.decided_at = item.decided_by = None
        item.save()
        if is_back:
            announce_regression(failure=item, count=1)
