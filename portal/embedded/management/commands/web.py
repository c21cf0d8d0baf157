from typing import Any

from django.core.management.base import CommandParser

from portal.console import TurnmarkCommand
from portal.embedded import supervisor, web


class Command(TurnmarkCommand):
    help = "Run the web server alone, for deployments."

    def add_arguments(self, parser: CommandParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with supervisor.until_stopped(), web.listen(host, port) as listener:
            web.serve(listener)
