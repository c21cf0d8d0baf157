from typing import Any

from django.core.management.base import CommandParser

from portal.console import TurnmarkCommand
from portal.embedded import local_judge, services
from portal.modes.embedder import load_embedder
from portal.transcripts.sanitizing import load_sanitizer


class Command(TurnmarkCommand):
    help = "Download programs and models now, rather than on first use."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--local-judge",
            nargs="?",
            const=local_judge.default_model(),
            metavar="MODEL",
            help="also install this model for the local judge: a Hugging Face name, a folder or "
            "a GGUF file (default: TURNMARK_LOCAL_MODEL, or else the recommended one)",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        services.download()
        load_sanitizer()
        load_embedder()
        if model := options["local_judge"]:
            self.install_local_judge(model)
        self.stderr.write("Everything is downloaded.")
