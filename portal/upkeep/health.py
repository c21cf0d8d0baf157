from dataclasses import dataclass
from datetime import datetime

from django.db import DatabaseError, connection
from django.db.models import Min
from redis import RedisError

from portal.work import delivery
from portal.work.models import Queue, Task


def problems() -> list[str]:
    """What keeps this process from serving. Strangers may read it."""
    found = []
    try:
        connection.cursor().execute("SELECT 1")
    except DatabaseError:
        found.append("PostgreSQL does not answer.")
    try:
        delivery.redis().ping()
    except RedisError:
        found.append("Redis does not answer.")
    return found


@dataclass(frozen=True)
class QueueStatus:
    name: str
    has_worker: bool
    waiting: int
    begun: int
    since: datetime | None


def status_of(queue: Queue) -> QueueStatus:
    due = delivery.due_tasks().filter(queue=queue)
    return QueueStatus(
        name=queue.value,
        has_worker=delivery.worker_is_alive(Queue.BULK if queue == Queue.BATCHES else queue),
        waiting=due.count(),
        begun=Task.objects.filter(queue=queue, attempts__gt=0).exclude(pk__in=due).count(),
        since=due.aggregate(since=Min("available_at"))["since"],
    )
