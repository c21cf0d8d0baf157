from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F

from evals.sanitizer.outcome import Sanitized
from portal.accounts.models import User
from portal.judges.models import Judge
from portal.runs.models import State
from portal.scripts.models import Bot, Exploration, Simulation
from portal.transcripts.actions import erase_transcripts, lock_transcripts, write_transcript
from portal.transcripts.models import Origin
from portal.work.actions import enqueue


@transaction.atomic
def start_simulation(*, bot: Bot, judge: Judge | None, by: User, **columns: Any) -> Simulation:
    if not judge:
        raise ValidationError(
            "A judge's model plays the user. An instance administrator can add one."
        )
    simulation = bot.project.simulations.create(bot=bot, judge=judge, created_by=by, **columns)
    enqueue("portal.scripts.jobs.explore", simulation.pk, aside=True)
    return simulation


@transaction.atomic
def store_exploration(*, simulation: Simulation, sanitized: Sanitized, unmet: str) -> None:
    """A conversation that met its goal is only counted."""
    lock_transcripts(simulation.project)
    current = Simulation.objects.filter(pk=simulation.pk, state=State.RUNNING, done=simulation.done)
    if current.update(done=F("done") + 1, met=F("met") + int(not unmet)) and unmet:
        project = simulation.project
        transcript = write_transcript(project=project, sanitized=sanitized, origin=Origin.SIMULATED)
        simulation.explorations.create(transcript=transcript, reason=unmet)


def end_simulation(*, simulation_id: int, state: State, problem: str = "") -> None:
    Simulation.objects.filter(pk=simulation_id, state=State.RUNNING).update(
        state=state, problem=problem
    )


@transaction.atomic
def discard_exploration(*, exploration: Exploration) -> None:
    lock_transcripts(exploration.simulation.project)
    erase_transcripts(ids=[exploration.transcript_id])
