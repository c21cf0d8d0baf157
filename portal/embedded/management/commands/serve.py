from typing import Any

from django.core.management.base import CommandParser

from portal import environment
from portal.console import TurnmarkCommand
from portal.embedded import backends, process, services, web
from portal.embedded.supervisor import FORKS, Child, Supervisor, until_stopped
from portal.work.delivery import announce_worker
from portal.work.models import Queue
from portal.work.worker import announced, warm_up

MOST_BULK_WORKERS = 8
WARM, BULK = "portal.work.worker.work", "portal.work.worker.work_until_replaced"


class Command(TurnmarkCommand):
    help = "Run everything: the database, the queue, the workers and the web server."

    def add_arguments(self, parser: CommandParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        environment.secret_key()
        with (
            until_stopped(),
            web.listen(host, port) as listener,
            services.running(),
            Supervisor() as children,
        ):
            backends.require_redis()
            backends.migrate()
            # The workers start last, and whoever asks for one before then should wait for it.
            announce_worker(Queue.INTERACTIVE, seconds=30)
            web.start(listener, children)
            if FORKS:
                with announced(Queue.INTERACTIVE), announced(Queue.BULK):
                    warm_up()
            children.start(Child("turnmark-warm", WARM, Queue.INTERACTIVE.value))
            for _ in range(min(max(process.cores(), 2), MOST_BULK_WORKERS)):
                children.start(Child("turnmark-bulk", BULK, Queue.BULK.value))
            children.keep_alive()
