from typing import Any

from django.core.management.base import CommandParser
from django.db import connection

from portal.accounts.actions import invite_first_administrator
from portal.console import TurnmarkCommand
from portal.embedded import supervisor, web


class Command(TurnmarkCommand):
    help = "Run the web server alone, for deployments."

    def add_arguments(self, parser: CommandParser) -> None:
        web.add_arguments(parser)

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        with supervisor.until_stopped(), web.listen(host, port) as listener:
            invitation = invite_first_administrator()
            connection.close()
            server = web.server(listener)
            with supervisor.started([server]):
                web.wait_for_answer(listener, server)
                print(*web.greeting(listener, invitation), sep="\n", flush=True)
                supervisor.keep_alive([server])
