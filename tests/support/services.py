"""The database, the queue and a judge. Tests commit for real, and the tables are emptied after."""

import threading
import time
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from portal.embedded import backends, services
from portal.judges.actions import save_endpoint
from portal.work import delivery
from portal.work.models import Queue, Task
from portal.work.waiting import work_once
from portal.work.worker import announced
from tests.fake_judge import FakeJudge

PATIENCE = 30


@pytest.fixture(scope="session")
def running_services():
    with services.running():
        backends.migrate()
        yield
        connection.close()


@pytest.fixture
def database(running_services):
    yield
    tables = connection.introspection.django_table_names(include_views=False)
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("; ".join(f'DELETE FROM "{table}"' for table in tables))
    delivery.redis().flushdb()


@pytest.fixture
def warm_worker(database):
    """Answers what pages ask of the interactive worker."""
    stopped = threading.Event()

    def work():
        while not stopped.is_set():
            if not work_once([Queue.INTERACTIVE]):
                stopped.wait(0.02)
        connection.close()

    thread = threading.Thread(target=work)
    with announced(Queue.INTERACTIVE):
        thread.start()
        yield
        stopped.set()
        thread.join()


def settle(until=None):
    """Work every queue, through RQ, until no task is left or until the condition holds."""
    deadline = time.monotonic() + PATIENCE
    while not until() if until else Task.objects.exists():
        assert time.monotonic() < deadline, f"Still waiting for {list(Task.objects.all())}."
        if not work_once(Queue.values):
            time.sleep(0.01)


@pytest.fixture
def fake():
    with FakeJudge() as server:
        yield server


@pytest.fixture
def judge(database, fake):
    return save_endpoint(judge=None, name="Fake", url=fake.url, model="fake-1", key="sk-secret")


@pytest.fixture
def turnmark(database):
    """Runs a command in this process."""

    def run(*arguments):
        out, err, status = StringIO(), StringIO(), 0
        try:
            call_command(*map(str, arguments), stdout=out, stderr=err)
        except SystemExit as stop:
            status = stop.code
        return SimpleNamespace(status=status, out=out.getvalue(), err=err.getvalue())

    return run
