import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import DatabaseError
from rq import SimpleWorker
from rq.serializers import JSONSerializer

from portal.work import delivery
from portal.work.jobs import refresh_connection
from portal.work.pulse import pulse

logger = logging.getLogger(__name__)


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
