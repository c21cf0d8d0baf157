import os

import pytest
from rq.exceptions import StopRequested

from portal.work import worker
from portal.work.models import Queue, Task


def test_a_worker_that_has_grown_makes_way_only_at_rest_and_only_if_it_gets_replaced(
    database, monkeypatch
):
    monkeypatch.setattr(worker, "REST_SECONDS", 0)
    supervised = worker.Worker([Queue.BULK], is_replaceable=True)
    alone = worker.Worker([Queue.BULK])
    Task.objects.create(job="a.recurring.chore", queue=Queue.BULK)
    supervised.run_maintenance_tasks()

    _ballast = os.urandom(3 * worker.GROWTH_BYTES)
    waiting = Task.objects.create(job="a.run", ids=[1], queue=Queue.BULK)
    supervised.run_maintenance_tasks()
    waiting.delete()
    alone.run_maintenance_tasks()

    with pytest.raises(StopRequested):
        supervised.run_maintenance_tasks()
