"""Promise 4. Each fault strikes mid-run, and the run finishes by itself with one result a case."""

import signal
import threading

import psutil
import pytest
from django.db import OperationalError, connection

from portal.runs.actions import start_run
from portal.work import delivery
from portal.work.models import Task
from tests.fake_judge import verdict
from tests.portal.embedded.installation import eventually
from tests.support.cast import GOOD, begin_import, chat, delivery_rubric
from tests.support.site import ended

CASES = 40


def chats(count):
    return (chat(f"c{n}", f"It weighs {n} kg.", GOOD[1]) for n in range(count))


@pytest.fixture
def halfway(site, project, fake, judge):
    """A run whose judge answers half of the cases, and the rest once `finish` is called."""
    ended(begin_import(project, *chats(CASES)))
    quota, released = threading.Semaphore(CASES // 2), threading.Event()
    fake.reply = lambda prompt: (quota.acquire(blocking=False) or released.wait()) and verdict(2)
    versions = [delivery_rubric(project).latest]
    run = start_run(dataset=project.datasets.get(), versions=versions, judge=judge, by=None)
    eventually(lambda: run.results.count() == CASES // 2)

    def finish():
        released.set()
        eventually(database_answers)
        assert ended(run).state == "done"
        assert run.done == run.results.filter(status="failed").count() == CASES
        assert (
            run.results.values("transcript").distinct().count() == project.failures.count() == CASES
        )
        assert len(fake.requests) <= CASES + CASES // 2  # What was stored is not asked again.

    run.finish = finish
    yield run
    released.set()


def database_answers():
    connection.close()
    try:
        connection.ensure_connection()
    except OperationalError:
        return False
    return True


def postgres_process():
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        return psutil.Process(cursor.fetchone()[0]).parent()


def test_workers_are_killed_during_a_run_and_an_import(site, project, halfway):
    importing = begin_import(project, *chats(600), dataset="Later")
    eventually(lambda: project.transcripts.count() > CASES)

    workers = site.processes("turnmark-bulk")
    assert len(workers) >= 2
    for worker in workers:
        worker.kill()

    halfway.finish()
    assert (ended(importing).imported, importing.duplicates) == (600 - CASES, CASES)
    assert project.transcripts.count() == 600


def test_valkey_is_emptied_and_killed(site, project, halfway):
    valkey = psutil.Process(delivery.redis().info()["process_id"])
    delivery.redis().flushall()
    valkey.kill()
    undelivered = begin_import(project, chat("late", *GOOD), dataset="Later")

    halfway.finish()
    assert ended(undelivered).imported == 1


def test_postgresql_is_restarted(site, halfway):
    postgres = postgres_process()
    postgres.send_signal(signal.SIGQUIT)  # It stops at once, and recovers when it starts again.
    eventually(lambda: not postgres.is_running())

    halfway.finish()


def test_a_job_is_delivered_twice_and_even_performed_twice(site, halfway, fake):
    task = Task.objects.get(job__endswith="score_run")
    assert task.ids == [halfway.pk, 1]  # A job carries ids and nothing else.

    delivery.deliver(task)
    delivery.deliver(Task.objects.create(job=task.job, ids=task.ids, queue=task.queue, aside=True))
    eventually(lambda: Task.objects.filter(job=task.job, attempts=1).count() == 2)

    halfway.finish()
    eventually(lambda: not Task.objects.filter(job=task.job).exists())
    assert halfway.results.count() == CASES
