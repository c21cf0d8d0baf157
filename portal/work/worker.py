import logging
import os
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import psutil
from django.conf import settings
from django.db import DatabaseError
from django.utils.module_loading import import_string
from rq import SimpleWorker
from rq.exceptions import StopRequested
from rq.serializers import JSONSerializer

from portal.environment import SetupError
from portal.work import delivery
from portal.work.jobs import refresh_connection
from portal.work.models import Queue, Task
from portal.work.pulse import pulse

logger = logging.getLogger(__name__)


REST_SECONDS = 30
GROWTH_BYTES = 40 * 10**6


def work(queue: str, *, is_replaceable: bool = False) -> None:
    """Until this process is told to stop."""
    for job in settings.RECURRING_JOBS:
        Task.objects.get_or_create(job=job, ids=[], defaults={"queue": Queue.BULK})
    with announced(queue):
        if queue == Queue.INTERACTIVE:
            warm_up()
        else:
            os.nice(10)  # Pages, and what a person waits for, get the processor first.
        queues = [queue] if queue == Queue.INTERACTIVE else [queue, Queue.BATCHES.value]
        Worker(queues, is_replaceable=is_replaceable).work(logging_level="WARNING")


def work_until_replaced(queue: str) -> None:
    """Python keeps the memory that a job took, so only a new process gives it back."""
    work(queue, is_replaceable=True)


def warm_up() -> None:
    for path in settings.WARM_UPS:
        try:
            import_string(path)()
        except SetupError as error:
            logger.warning("%s", error)


@contextmanager
def announced(queue: str) -> Iterator[None]:
    """Let pages and commands see that this queue has a worker, even during a long job."""
    delivery.announce_worker(queue, seconds=5)
    with pulse(lambda: delivery.announce_worker(queue, seconds=5), seconds=1):
        yield


class Worker(SimpleWorker):
    """Does not fork, so that models load once, and looks for lost tasks whenever it is idle."""

    dequeue_timeout = 2
    max_connection_wait_time = 5.0

    def __init__(self, queues: Sequence[str], *, is_replaceable: bool = False) -> None:
        super().__init__(
            [delivery.rq_queue(name) for name in queues],
            connection=delivery.redis(),
            serializer=JSONSerializer,
            maintenance_interval=1,
        )
        self._is_replaceable = is_replaceable
        self._first_size, self._next_look = _size(), time.monotonic() + REST_SECONDS

    def run_maintenance_tasks(self) -> None:
        super().run_maintenance_tasks()  # type: ignore[no-untyped-call]
        try:
            refresh_connection()
            delivery.redeliver(self.queue_names())
            if self._is_replaceable and self._rests_and_has_grown():
                raise StopRequested
        except DatabaseError:
            logger.warning("PostgreSQL is away; waiting for it.")

    def _rests_and_has_grown(self) -> bool:
        """It rests while its queues hold nothing but recurring chores."""
        if not Task.objects.filter(queue__in=self.queue_names()).exclude(ids=[]).exists():
            if time.monotonic() < self._next_look:
                return False
            if _size() > self._first_size + GROWTH_BYTES:
                return True
        self._next_look = time.monotonic() + REST_SECONDS
        return False


def _size() -> int:
    """Without what it shares with its parent."""
    return psutil.Process().memory_full_info().uss
