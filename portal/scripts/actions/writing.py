from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from evals.rubric_file import RubricFileError
from evals.scripts import files
from evals.scripts import script as definitions
from portal.accounts.models import Project
from portal.accounts.names import slug_of
from portal.judges.keys import seal_key
from portal.scripts.models import Bot, Exploration, Script
from portal.transcripts.models import Transcript


@transaction.atomic
def create_script(
    *, project: Project, definition: definitions.Script, source: Transcript | None = None
) -> Script:
    columns = {"stored": definition.model_dump(mode="json"), "source": source}
    script, is_new = project.scripts.get_or_create(slug=slug_of(definition.name), defaults=columns)
    if not is_new:
        raise ValidationError(f"The name “{definition.name}” is taken. Choose another.")
    Exploration.objects.filter(transcript=source.pk if source else 0).update(script=script)
    return script


def edit_script(*, script: Script, definition: definitions.Script, base: int) -> bool:
    """False if someone else has saved since that revision. Its slug stays, for commands."""
    unchanged = Script.objects.filter(pk=script.pk, revision=base)
    return bool(
        unchanged.update(stored=definition.model_dump(mode="json"), revision=F("revision") + 1)
    )


def delete_script(*, script: Script) -> None:
    """What it has played stays."""
    script.delete()


@transaction.atomic
def import_scripts(*, project: Project, data: bytes) -> list[Script]:
    try:
        return list(_stored(project, files.parse(data)))
    except RubricFileError as error:
        raise ValidationError(str(error)) from None


def _stored(project: Project, parsed: list[definitions.Script]) -> Iterable[Script]:
    known = project.scripts.select_for_update()
    for definition in parsed:
        same = known.filter(stored__name=definition.name) or known.filter(
            slug=slug_of(definition.name)
        )
        if script := next(iter(same), None):
            edit_script(script=script, definition=definition, base=script.revision)
            script.refresh_from_db()
        yield script or create_script(project=project, definition=definition)


def save_bot(*, project: Project, bot: Bot | None, key: str, **columns: Any) -> Bot:
    """A new address drops the stored key."""
    bot = bot or Bot(project=project, slug=slug_of(columns["name"]))
    if not bot.pk and project.bots.filter(slug=bot.slug).exists():
        raise ValidationError("A bot already has this name. Choose another.")
    if key or columns["url"] != bot.url:
        bot.sealed_key = seal_key(key, columns["url"])
    for name, value in columns.items():
        setattr(bot, name, value)
    bot.save()
    return bot


def delete_bot(*, bot: Bot) -> None:
    bot.delete()
