import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import connection

logger = logging.getLogger(__name__)


@contextmanager
def pulse(beat: Callable[[], object], *, seconds: float) -> Iterator[None]:
    """Call `beat` from another thread at every interval, for as long as the block runs."""
    stopped = threading.Event()

    def keep_beating() -> None:
        while not stopped.wait(seconds):
            try:
                beat()
            except Exception:
                logger.exception("A heartbeat failed; trying again.")
                connection.close()
        connection.close()

    thread = threading.Thread(target=keep_beating, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
