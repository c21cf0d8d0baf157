from contextlib import ExitStack
from typing import Any

from django.core.management.base import CommandParser

from portal import environment
from portal.console import TurnmarkCommand
from portal.embedded import backends, process, services, supervisor, web
from portal.work.delivery import announce_worker
from portal.work.models import Queue

MOST_BULK_WORKERS = 8  # Each holds its own copy of the sanitizer's model.


class Command(TurnmarkCommand):
    help = "Run everything: the database, the queue, the workers and the web server."

    def add_arguments(self, parser: CommandParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        environment.secret_key()
        with supervisor.until_stopped(), web.listen(host, port) as listener, ExitStack() as held:

            def prepare() -> None:
                held.enter_context(services.running())
                backends.require_redis()
                backends.migrate()
                # It starts last, and whoever asks for it before then should wait for it.
                announce_worker(Queue.INTERACTIVE, seconds=30)

            web.serve(listener, *_workers(), prepare=prepare)


def _workers() -> list[supervisor.Child]:
    bulk = min(max(process.cores(), 2), MOST_BULK_WORKERS)
    return [
        supervisor.Child(
            f"A worker ({queue})", process.python("portal", "worker", "--queue", queue)
        )
        for queue in [Queue.INTERACTIVE.value, *[Queue.BULK.value] * bulk]
    ]
