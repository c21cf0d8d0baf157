from typing import Any

from django.core.management.base import CommandParser

from portal.console import TurnmarkCommand
from portal.work.models import Queue
from portal.work.worker import work


class Command(TurnmarkCommand):
    help = "Work one queue, for deployments."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue",
            choices=[Queue.INTERACTIVE.value, Queue.BULK.value],
            default=Queue.BULK.value,
            help="interactive: what a person waits for; bulk: imports and runs (the default)",
        )

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        work(queue)
