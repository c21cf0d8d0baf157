from typing import Any

from django.core.management.base import CommandParser

from portal.console import TurnmarkCommand
from portal.embedded import web
from portal.embedded.supervisor import Supervisor, until_stopped


class Command(TurnmarkCommand):
    help = "Run the web server alone, for deployments."

    def add_arguments(self, parser: CommandParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with until_stopped(), web.listen(host, port) as listener, Supervisor() as children:
            web.start(listener, children)
            children.keep_alive()
