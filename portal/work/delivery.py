"""The RQ side. A message only names a task, so one that is lost or repeated does no harm."""

import logging
from collections.abc import Iterable
from functools import cache

import django_rq
import rq
from django.db.models import QuerySet
from django.db.models.functions import Now
from redis import Redis, RedisError
from rq.serializers import JSONSerializer

from portal.work.models import Queue, Task

logger = logging.getLogger(__name__)


@cache
def redis() -> Redis:
    return django_rq.get_connection(Queue.BULK)


@cache
def rq_queue(name: str) -> rq.Queue:
    return django_rq.get_queue(
        name, connection=redis(), serializer=JSONSerializer, commit_mode="auto", default_timeout=-1
    )


def send(queue: str, function: str, argument: int | str, *, aside: bool) -> None:
    call = ("portal.work.threads.run_aside", function, argument) if aside else (function, argument)
    rq_queue(queue).enqueue(*call, result_ttl=0, failure_ttl=60)


def deliver(task: Task) -> None:
    try:
        send(task.queue, "portal.work.jobs.perform", task.pk, aside=task.aside)
    except RedisError:
        logger.warning("Redis is away; %s will be delivered when it is back.", task)


def due_tasks() -> QuerySet[Task]:
    return Task.objects.filter(available_at__lte=Now())


def redeliver(queues: Iterable[str]) -> None:
    """A task that is due while its queue is empty has lost its message or its worker."""
    for queue in queues:
        if not rq_queue(queue).count:
            for task in due_tasks().filter(queue=queue).order_by("available_at")[:500]:
                deliver(task)


def announce_worker(queue: str, seconds: int) -> None:
    redis().set(f"turnmark:alive:{queue}", 1, ex=seconds)


def worker_is_alive(queue: str = Queue.BULK) -> bool:
    try:
        return bool(redis().exists(f"turnmark:alive:{queue}"))
    except RedisError:
        return False
