import shutil
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import connection

from portal import environment
from portal.console import Exit, TurnmarkCommand
from portal.environment import SetupError
from portal.judges.actions import usable_judges
from portal.judges.connecting import reach
from portal.judges.models import Judge, Source
from portal.modes.embedder import load_embedder
from portal.refusals import words_of
from portal.transcripts.sanitizing import load_sanitizer
from portal.work import delivery
from portal.work.models import Queue

LEAST_SPACE = 2 * 10**9


class Command(TurnmarkCommand):
    help = "Check the set-up, and say what to do about each problem."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("ok       PostgreSQL and Redis answer, and the tables are up to date")
        is_sound = True
        for name, check in _checks():
            try:
                check()
                self.stdout.write(f"ok       {name}")
            except (SetupError, ValidationError) as error:
                is_sound = False
                self.stdout.write(f"PROBLEM  {name}: {words_of(error)}")
        for queue in (Queue.INTERACTIVE, Queue.BULK):
            if not delivery.worker_is_alive(queue):
                self.stdout.write(f"note     No {queue} worker is running")
        if not (settings.PUBLIC_URL or "").startswith("https:"):
            self.stdout.write(
                "note     TURNMARK_PUBLIC_URL is not https, so keep to a trusted network"
            )
        sys.exit(Exit.PASSED if is_sound else Exit.BAD_USAGE)


def _checks() -> Iterator[tuple[str, Callable[[], object]]]:
    yield "Search in every script", _search
    yield "Disk space", _space
    yield "The sanitizer's model", load_sanitizer
    yield "The model that groups failures", load_embedder
    yield "The default judge's settings", usable_judges
    for judge in Judge.objects.filter(is_retired=False).exclude(source=Source.LOCAL):
        yield f"The judge {judge}", partial(reach, judge)


def _search() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT cardinality(show_trgm('привет'))")
        if not cursor.fetchone()[0]:
            raise SetupError("Create the database with a UTF-8 LC_CTYPE, or search will be slow.")


def _space() -> None:
    for folder in filter(
        lambda each: each.exists(), (environment.data_dir(), environment.cache_dir())
    ):
        if shutil.disk_usage(folder).free < LEAST_SPACE:
            raise SetupError(f"{folder} has under 2 GB free.")
