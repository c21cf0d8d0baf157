import logging
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError
from django.utils.module_loading import import_string
from rq import SimpleWorker
from rq.serializers import JSONSerializer

from portal.environment import SetupError
from portal.work import delivery
from portal.work.jobs import refresh_connection
from portal.work.models import Queue, Task
from portal.work.pulse import pulse

logger = logging.getLogger(__name__)


def work(queue: str) -> None:
    """Until this process is told to stop."""
    for job in settings.RECURRING_JOBS:
        Task.objects.get_or_create(job=job, ids=[], defaults={"queue": Queue.BULK})
    with announced(queue):
        if queue == Queue.INTERACTIVE:
            warm_up()
        else:
            os.nice(10)  # Pages, and what a person waits for, get the processor first.
        queues = [queue] if queue == Queue.INTERACTIVE else [queue, Queue.BATCHES.value]
        Worker(queues).work(logging_level="WARNING")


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

    def __init__(self, queues: Sequence[str]) -> None:
        super().__init__(
            [delivery.rq_queue(name) for name in queues],
            connection=delivery.redis(),
            serializer=JSONSerializer,
            maintenance_interval=1,
        )

    def run_maintenance_tasks(self) -> None:
        super().run_maintenance_tasks()  # type: ignore[no-untyped-call]
        try:
            refresh_connection()
            delivery.redeliver(self.queue_names())
        except DatabaseError:
            logger.warning("PostgreSQL is away; waiting for it.")
