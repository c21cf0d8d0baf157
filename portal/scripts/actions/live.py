"""Live runs, and the conversations that a bot gives in them."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from evals.rubric import ScriptChecksRubric, ScriptRubric, ScriptSentencesRubric
from evals.sanitizer.outcome import Sanitized
from portal.accounts.models import Project
from portal.rubrics.actions.versions import create_rubric
from portal.rubrics.models import Rubric, State, Version
from portal.rubrics.queries import version_in_force
from portal.runs.actions import open_run
from portal.runs.comparison import BOT_VERSION
from portal.runs.models import Purpose, Run
from portal.scripts.models import Bot, Playing, Script
from portal.transcripts.actions import build_transcript, lock_transcripts
from portal.transcripts.models import Origin
from portal.ui.templatetags.ui import counted


@transaction.atomic
def versions_for(*, scripts: Sequence[Script], also: Sequence[Version]) -> list[Version]:
    """The built-in rubrics that these scripts' expectations need, and then the others."""
    lock_transcripts(project := scripts[0].project)
    steps = [step for script in scripts for step in script.definition.turns]
    versions = []
    if any(step.says or step.never_says for step in steps):
        versions.append(_builtin(project, ScriptChecksRubric()))
    if any(step.judged for step in steps):
        versions.append(_builtin(project, ScriptSentencesRubric()))
    if not (versions or also):
        raise ValidationError("These scripts expect nothing. Add an expectation, or a rubric.")
    return [*versions, *also]


def _builtin(project: Project, definition: ScriptRubric) -> Version:
    """It has no wording of its own to agree on, so it starts out approved."""
    known = project.rubrics.filter(is_builtin=True, versions__stored__kind=definition.kind)
    if not (rubric := known.first()):
        rubric = create_rubric(
            project=project, name=definition.label, definition=definition, by=None
        )
        Rubric.objects.filter(pk=rubric.pk).update(is_builtin=True)
        rubric.versions.update(state=State.APPROVED, approved_at=timezone.now(), approved_under=[])
    return version_in_force(rubric)


@transaction.atomic
def start_live_run(
    *, bot: Bot, scripts: Sequence[Script], bot_version: str = "", **columns: Any
) -> Run:
    """A `bot_version` becomes the bot's label."""
    if len(bot_version := bot_version.strip() or bot.version) > 100:
        raise ValidationError("A bot's version can have at most 100 characters.")
    Bot.objects.filter(pk=bot.pk).update(version=bot_version)
    run = open_run(
        project=bot.project,
        purpose=Purpose.LIVE,
        subject=f"{counted(len(scripts), 'script')} on {bot}, version {bot_version}",
        size=len(scripts),
        may_reuse=False,
        **columns,
    )
    Playing.objects.bulk_create(
        Playing(run=run, script=script, bot=bot, bot_version=bot_version) for script in scripts
    )
    return run


@transaction.atomic
def store_played(*, playing: Playing, sanitized: Sanitized) -> None:
    """It takes the place of an earlier try that the bot broke off."""
    run, script = playing.run, playing.script
    assert script
    lock_transcripts(run.project)
    if not Playing.objects.filter(pk=playing.pk, transcript=playing.transcript_id).exists():
        return  # Another worker has played it meanwhile.
    played = sanitized.conversation
    named = {"script": script.slug, BOT_VERSION: playing.bot_version}
    changes = {"id": script.slug, "date": timezone.now(), "metadata": played.metadata | named}
    transcript = build_transcript(
        project=run.project,
        sanitized=sanitized.model_copy(update={"conversation": played.model_copy(update=changes)}),
        origin=Origin.LIVE,
        family=script.family,
    )
    transcript.save()
    run.chosen.remove(playing.transcript_id or 0)
    run.chosen.add(transcript)
    Playing.objects.filter(pk=playing.pk).update(transcript=transcript)
