import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from evals.readers import AmbiguousError, Found, Rejection, UnreadableError, read
from evals.sanitizer.outcome import Refusal
from evals.sanitizer.policy import Policy
from portal.console import TurnmarkCommand
from portal.imports.batching import in_batches
from portal.imports.management.reading import add_file_arguments, choices_in, opened
from portal.transcripts.sanitizing import load_sanitizer


class Command(TurnmarkCommand):
    help = "Print conversations without their personal data, as JSON Lines."

    def add_arguments(self, parser: CommandParser) -> None:
        add_file_arguments(parser)

    def handle(self, *args: Any, files: list[Path], **options: Any) -> None:
        with ExitStack() as stack:
            streams = list(map(stack.enter_context, opened(files)))
            try:
                printed = sum(map(self.sanitize, in_batches(read(streams, choices_in(options)))))
            except AmbiguousError as error:
                raise CommandError(f"{error} {error.hint}") from None
            except UnreadableError as error:
                raise CommandError(error) from None
        if not printed:
            raise CommandError("No conversation could be sanitized.")

    def sanitize(self, records: list[Found | Rejection]) -> int:
        raws = [record.conversation for record in records if isinstance(record, Found)]
        outcomes = iter(load_sanitizer().sanitize(raws, Policy()))
        printed = 0
        for record in records:
            outcome = next(outcomes) if isinstance(record, Found) else record
            if isinstance(outcome, Refusal | Rejection):
                self.stderr.write(f"Rejected {record.position}: {outcome.cause}")
                continue
            if outcome.uncovered_language:
                self.stderr.write(f"Check {record.position}: the model does not know its language.")
            self.stdout.write(json.dumps(outcome.conversation.as_record(), ensure_ascii=False))
            printed += 1
        return printed
