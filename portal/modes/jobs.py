import logging
from datetime import timedelta

from django.core.cache import cache

from evals.grouping import essence
from portal.environment import SetupError
from portal.modes import actions, queries
from portal.modes.embedder import load_embedder
from portal.triage.models import Failure

logger = logging.getLogger(__name__)

BATCH = 500
REST, RETRY = timedelta(seconds=5), timedelta(minutes=15)


def group_failures() -> timedelta:
    """Place one batch of one rubric's failures, and make way for other work."""
    actions.drop_empty_modes()
    stale = Failure.objects.filter(member__isnull=False, member__vector=None, result__isnull=False)
    for waiting in (queries.ready_to_group(), stale):
        if (first := waiting.order_by("pk").first()) and first.rubric:
            break
    else:
        return REST
    try:
        embedder = load_embedder()
    except SetupError as error:
        logger.warning("%s", error)
        cache.set(queries.PROBLEM, str(error), 2 * RETRY.total_seconds())
        return RETRY
    cache.delete(queries.PROBLEM)
    batch = waiting.filter(rubric=first.rubric).order_by("pk")[:BATCH]
    if reasons := dict(batch.values_list("pk", "result__reason")):
        embedded = embedder.embed([essence(reason) for reason in reasons.values()])
        vectors = dict(zip(reasons.values(), embedded, strict=True))
        actions.place_failures(rubric=first.rubric, ids=reasons.keys(), vectors=vectors)
    return timedelta(0)
