"""Work that mostly waits runs in threads, so that a long run holds up nothing else."""

import logging
import threading

from django.db import connection
from django.utils.module_loading import import_string

logger = logging.getLogger(__name__)

MAX_THREADS = 8

_free = threading.BoundedSemaphore(MAX_THREADS)


def run_aside(function: str, argument: int | str) -> None:
    """With no thread free it does nothing: a task stays due, and is delivered again."""

    def run() -> None:
        try:
            import_string(function)(argument)
        except Exception:
            logger.exception("%s broke.", function)
        finally:
            _free.release()
            connection.close()

    if _free.acquire(blocking=False):
        threading.Thread(target=run, daemon=True).start()
