"""What Turnmark's commands share: exit statuses, refusals and a progress line."""

import sys
import time
from collections.abc import Callable
from enum import IntEnum
from typing import Any, Protocol

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from portal.embedded import local_judge
from portal.work.progress import Progress
from portal.work.waiting import POLL_SECONDS, standing_in


class Exit(IntEnum):
    PASSED = 0
    FAILED = 1
    BAD_USAGE = 2
    UNSCORED = 3


class Work(Protocol):
    @property
    def progress(self) -> Progress | None: ...

    def refresh_from_db(self) -> None: ...


class TurnmarkCommand(BaseCommand):
    requires_system_checks = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        self.stderr.style_func = None  # Standard error carries messages too, not only errors.
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            self.stderr.write("\n".join(error.messages))
        except (FileNotFoundError, IsADirectoryError, PermissionError) as error:
            self.stderr.write(f"{error.filename}: {error.strerror}.")
        except CommandError as error:
            self.stderr.write(str(error))
        sys.exit(Exit.BAD_USAGE)

    def install_local_judge(self, model: str) -> None:
        with tqdm(desc=model, unit="B", unit_scale=True, leave=False, disable=None) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            local_judge.install(model, show)

    def wait(self, title: str, work: Work, cancel: Callable[[], object]) -> None:
        """Show the work's progress until it ends. Ctrl-C cancels it."""
        with standing_in(), tqdm(desc=title, leave=False, disable=None, unit="") as bar:
            try:
                work.refresh_from_db()
                while progress := work.progress:
                    bar.total = progress.total
                    bar.update(progress.done - bar.n)
                    time.sleep(POLL_SECONDS)
                    work.refresh_from_db()
            except KeyboardInterrupt:
                cancel()
                raise
