from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from portal.work import delivery
from portal.work.models import Queue, Task

LEASE = timedelta(seconds=12)


def enqueue(job: str, *ids: int, queue: str = Queue.BULK, aside: bool = False) -> None:
    """Record a task in the caller's transaction, and deliver it once that commits."""
    task = Task.objects.create(job=job, ids=ids, queue=queue, aside=aside)
    transaction.on_commit(partial(delivery.deliver, task))


@transaction.atomic
def lease_task(task_id: int) -> Task | None:
    due = delivery.due_tasks().filter(pk=task_id)
    if not due.update(available_at=Now() + LEASE, attempts=F("attempts") + 1):
        return None
    return Task.objects.get(pk=task_id)


def renew_lease(task: Task) -> None:
    postpone_task(task, LEASE)


def postpone_task(task: Task, delay: timedelta) -> None:
    _held(task).update(available_at=Now() + delay)


def repeat_task(task: Task, delay: timedelta) -> None:
    _held(task).update(available_at=Now() + delay, attempts=0)
    if not delay:
        delivery.deliver(task)


def finish_task(task: Task) -> None:
    _held(task).delete()


def _held(task: Task) -> QuerySet[Task]:
    # A worker whose lease ran out finds another attempt's number here, and changes nothing.
    return Task.objects.filter(pk=task.pk, attempts=task.attempts)
