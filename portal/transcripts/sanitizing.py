"""The portal's one way to the sanitizer."""

import gc
import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from django.core.exceptions import ValidationError
from pydantic import TypeAdapter

from evals.conversation import RawConversation
from evals.sanitizer.outcome import ModelUnavailableError, Refusal, Sanitized
from evals.sanitizer.policy import Policy
from portal import environment
from portal.accounts.models import Project
from portal.transcripts import queries
from portal.work import errands

if TYPE_CHECKING:
    from evals.sanitizer.engine import Sanitizer

_raws = TypeAdapter(list[RawConversation])
_sanitized = TypeAdapter(list[Sanitized])


@cache
def load_sanitizer() -> "Sanitizer":
    from evals.sanitizer.engine import Sanitizer  # The web process never loads a model runtime.

    languages = os.environ.get("TURNMARK_NER_LANGUAGES", "").replace(",", " ").split()
    try:
        sanitizer = Sanitizer.load(
            cache_dir=environment.cache_dir(),
            model=os.environ.get("TURNMARK_NER_MODEL") or None,
            languages=languages or None,
        )
    except ModelUnavailableError as error:
        raise environment.SetupError(str(error)) from error
    gc.freeze()  # Or each full collection walks the modules and word lists that it has loaded.
    return sanitizer


def sanitize_here(
    project: Project, raws: Sequence[RawConversation], policy: Policy | None = None
) -> list[Sanitized]:
    """For workers and commands. One refusal refuses them all."""
    if not raws:
        return []
    outcomes = load_sanitizer().sanitize(raws, queries.policy_of(project, instead=policy))
    if causes := [outcome.cause for outcome in outcomes if isinstance(outcome, Refusal)]:
        raise ValidationError(f"Personal data could not be removed. {causes[0]}")
    return [outcome for outcome in outcomes if isinstance(outcome, Sanitized)]


def sanitize_in_worker(
    project: Project, raws: Sequence[RawConversation], policy: Policy | None = None
) -> list[Sanitized]:
    """For pages."""
    answer = raws and errands.ask(
        _sanitize,
        project_id=project.pk,
        raws=_raws.dump_python(list(raws), mode="json"),
        policy=policy and policy.model_dump(mode="json"),
    )
    return _sanitized.validate_python(answer)


def _sanitize(project_id: int, raws: list[Any], policy: dict[str, Any] | None) -> Any:
    project = Project.objects.get(pk=project_id)
    trial = Policy.model_validate(policy) if policy else None
    outcomes = sanitize_here(project, _raws.validate_python(raws), trial)
    return _sanitized.dump_python(outcomes, mode="json")
