import logging
import os
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.utils.module_loading import import_string

from portal.environment import SetupError
from portal.work.models import Queue, Task
from portal.work.worker import Worker, announced

logger = logging.getLogger(__name__)


class Command(BaseCommand):
    help = "Work one queue, for deployments."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--queue",
            choices=[Queue.INTERACTIVE.value, Queue.BULK.value],
            default=Queue.BULK.value,
            help="interactive: what a person waits for; bulk: imports and runs (the default)",
        )

    def handle(self, *args: Any, queue: str, **options: Any) -> None:
        for job in settings.RECURRING_JOBS:
            Task.objects.get_or_create(job=job, ids=[], defaults={"queue": Queue.BULK})
        with announced(queue):
            if queue == Queue.INTERACTIVE:
                self.warm_up()
            else:
                os.nice(10)  # Pages, and what a person waits for, get the processor first.
            queues = [queue] if queue == Queue.INTERACTIVE else [queue, Queue.BATCHES.value]
            Worker(queues).work(logging_level="WARNING")

    def warm_up(self) -> None:
        for path in settings.WARM_UPS:
            try:
                import_string(path)()
            except SetupError as error:
                logger.warning("%s", error)
