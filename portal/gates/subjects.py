"""What a command or an API call asks to score: a dataset, or scripts on a live bot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from django.core.exceptions import ValidationError

from portal.accounts.models import Project
from portal.accounts.names import find_by_name
from portal.datasets.queries import dataset_named
from portal.gates.queries import gating_version
from portal.rubrics.models import Version
from portal.rubrics.queries import version_named
from portal.runs.actions import start_run
from portal.runs.models import Run
from portal.scripts.actions.live import start_live_run, versions_for
from portal.scripts.queries import scripts_named


@dataclass(frozen=True)
class Subject:
    versions: list[Version]
    start: Callable[..., Run]  # It takes the judge, the repeats and who asks.

    @property
    def needs_judge(self) -> bool:
        return any(version.definition.needs_judge for version in self.versions)


def subject_named(
    project: Project,
    *,
    rubrics: Sequence[str],
    is_gate: bool,
    afresh: bool,
    dataset: str | None,
    bot: str | None,
    scripts: Sequence[str],
    bot_version: str,
) -> Subject:
    versions = [(gating_version if is_gate else version_named)(project, name) for name in rubrics]
    if bot and not dataset:
        found, chosen = find_by_name(project.bots.all(), bot), scripts_named(project, scripts)
        versions = versions_for(scripts=chosen, also=versions)
        start = partial(start_live_run, bot=found, scripts=chosen, bot_version=bot_version)
    elif dataset and versions and not (bot or scripts):
        start = partial(
            start_run, dataset=dataset_named(project, dataset), afresh=afresh or is_gate
        )
    else:
        raise ValidationError("Name a dataset and a rubric, or else a bot to play the scripts on.")
    return Subject(versions, partial(start, versions=versions))
