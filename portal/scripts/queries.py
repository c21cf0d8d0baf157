from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from evals.scripts.bot import BotSettings, openai_settings
from evals.scripts.script import MAX_STEPS
from portal.accounts.models import Project
from portal.accounts.names import find_by_name
from portal.judges.keys import key_of
from portal.scripts.models import Bot, Script
from portal.transcripts.models import Transcript
from portal.triage.models import Failure


def settings_of(bot: Bot) -> BotSettings:
    common: dict[str, Any] = {
        "key": key_of(bot),
        "key_header": bot.key_header,
        "timeout": bot.timeout,
    }
    if bot.model:
        return openai_settings(bot.url, bot.model, **common)
    paths = {"reply_path": bot.reply_path, "session_path": bot.session_path}
    return BotSettings(url=bot.url, request=bot.request, **paths, **common)


def scripts_named(project: Project, names: Sequence[str]) -> list[Script]:
    """All of them, given no names."""
    scripts = [find_by_name(project.scripts.all(), name) for name in names] or project.scripts.all()
    if not scripts:
        raise ValidationError(f"{project} has no scripts yet.")
    return list(dict.fromkeys(scripts))


def draft_from(transcript: Transcript, failure: Failure | None = None) -> dict[str, Any]:
    """Its user turns. A failure's rubric becomes what is expected of the reply that failed it."""
    steps: list[dict[str, Any]] = []
    step_at, may_join = {}, False
    for index, turn in enumerate(transcript.turns):
        if turn.role == "user" and turn.content.strip():
            if may_join:  # The bot answered these two together.
                steps[-1]["user"] += f"\n{turn.content}"
            else:
                steps.append({"user": turn.content})
        may_join = turn.role == "user" and bool(steps)
        step_at[index] = len(steps) - 1
    if failure and steps:
        is_whole = transcript.pk == failure.transcript_id
        cited = failure.turns or [
            e.turn for e in (failure.result.value.evidence if failure.result else ())
        ]
        failing = max(step_at[max(cited)], 0) if is_whole and cited else len(steps) - 1
        steps = [*steps[:failing], steps[failing] | _expected_by(failure)]
    exploration = getattr(transcript, "exploration", None)
    simulation = exploration and exploration.simulation
    scenario = transcript.inheriting({}).metadata.get("scenario")
    return {
        "name": f"{failure.title}: {transcript}"[:100] if failure else str(transcript),
        "goal": simulation.goal if simulation else str(scenario or transcript.opening),
        "values": simulation.values if simulation else {},
        "turns": steps[:MAX_STEPS],
    }


def _expected_by(failure: Failure) -> dict[str, list[str]]:
    stored = failure.result.version.stored if failure.result else {}
    if stored.get("kind") == "must_not_say":
        return {"never_says": stored["phrases"]}
    if stored.get("kind") == "must_say":
        return {"says": stored["phrases"][:1]}
    return {"judged": [" ".join(stored["criteria"].split())]} if "criteria" in stored else {}
