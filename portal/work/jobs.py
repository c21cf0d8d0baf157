"""Performs tasks. A job takes ids, and returns None when done or the time until its next turn."""

import logging
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from typing import TypeVar

from django.db import connection
from django.utils.module_loading import import_string

from portal.work import actions
from portal.work.pulse import pulse

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 5
GAVE_UP = "Its worker broke or was stopped several times. The worker's log says more."

Job = TypeVar("Job", bound=Callable[..., timedelta | None])
_last_resorts: dict[Callable[..., object], Callable[..., None]] = {}


def on_giving_up(last_resort: Callable[..., None]) -> Callable[[Job], Job]:
    """Name what to call, with the job's ids, once the job has broken too often."""

    def register(job: Job) -> Job:
        _last_resorts[job] = last_resort
        return job

    return register


def refresh_connection() -> None:
    """Drop a connection that broke between jobs, as Django does between requests."""
    if not connection.in_atomic_block:
        connection.close_if_unusable_or_obsolete()


def perform(task_id: int) -> None:
    refresh_connection()
    if not (task := actions.lease_task(task_id)):
        return
    job = import_string(task.job)
    if task.attempts > MAX_ATTEMPTS:
        job = _last_resorts.get(job, job)
    try:
        with pulse(partial(actions.renew_lease, task), seconds=actions.LEASE.total_seconds() / 4):
            again_after = job(*task.ids)
    except Exception:
        # Caught here because RQ would keep the message, which may quote raw text, in Redis.
        logger.exception("%s broke on attempt %d.", task, task.attempts)
        refresh_connection()
        actions.postpone_task(task, timedelta(seconds=min(task.attempts**2, 600)))
    else:
        if again_after is None:
            actions.finish_task(task)
        else:
            actions.repeat_task(task, again_after)
