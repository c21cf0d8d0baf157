"""For commands: wait for queued work, and do it if no worker is alive."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import rq
from django.db import connection
from rq.serializers import JSONSerializer

from portal.work import delivery
from portal.work.models import Queue

POLL_SECONDS = 0.05


def work_once(queues: Sequence[str]) -> bool:
    """Perform the next message of these queues in this thread. False if there is none."""
    delivery.redeliver(queues)
    rq_queues = [delivery.rq_queue(name) for name in queues]
    found = rq.Queue.dequeue_any(rq_queues, None, delivery.redis(), serializer=JSONSerializer)
    if found:
        job, _ = found
        job.perform()
        job.delete()
    return bool(found)


@contextmanager
def standing_in(queues: Sequence[str] = (Queue.BULK, Queue.BATCHES)) -> Iterator[None]:
    """Work these queues in the background while the block runs, unless a worker does."""
    stopped = threading.Event()

    def stand_in() -> None:
        while not stopped.is_set():
            if delivery.worker_is_alive(queues[0]) or not work_once(queues):
                time.sleep(POLL_SECONDS)
        connection.close()

    thread = threading.Thread(target=stand_in, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        # A task that takes longer is not ours; its lease hands it to the next worker.
        thread.join(timeout=3)
