"""Keeps the web server and the workers running until this process is told to stop."""

import contextlib
import gc
import logging
import multiprocessing
import signal
import sys
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from typing import NoReturn, Self

import django
from django.db import connections
from django.utils.module_loading import import_string

from portal.embedded import process

logger = logging.getLogger(__name__)

# A fork shares the code and the models that its parent has loaded. macOS's libraries break in one.
FORKS = sys.platform == "linux"
GRACE_SECONDS = 6
LONGEST_PAUSE_SECONDS = 30
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@dataclass
class Child:
    name: str  # As `ps` and `top` show it, in up to 15 characters.
    function: str  # A dotted path.
    argument: object
    orphan_signal: int = signal.SIGKILL
    running: BaseProcess = field(init=False)
    _pause: float = 1  # The least time between two starts. It doubles while they keep failing.

    def start(self) -> None:
        connections.close_all()
        gc.freeze()  # A collection would write to every shared page, and so copy it.
        context = multiprocessing.get_context("fork") if FORKS else multiprocessing
        arguments = (self.name, self.function, self.argument, self.orphan_signal)
        self.running = context.Process(target=_run, args=arguments)
        self._started_at = time.monotonic()
        self.running.start()

    def restart_if_dead(self) -> None:
        age = time.monotonic() - self._started_at
        if (status := self.running.exitcode) is None or age < self._pause:
            return
        if status:
            logger.warning("%s ended with status %d. Starting it again.", self.name, status)
        is_failing = status and age < 2 * LONGEST_PAUSE_SECONDS
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS) if is_failing else 1
        _stop([self.running], grace=0)
        self.start()


def _run(name: str, function: str, argument: object, orphan_signal: int) -> None:
    process.follow_parent(orphan_signal)
    process.rename(name)
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_DFL)
    django.setup()
    import_string(function)(argument)


def _stop(children: Sequence[BaseProcess], *, grace: float) -> None:
    deadline = time.monotonic() + grace
    for child in children:
        child.terminate()
    for child in children:
        assert child.pid
        child.join(max(deadline - time.monotonic(), 0))
        process.kill_group(child.pid)
        child.kill()
        child.join()


@contextlib.contextmanager
def until_stopped() -> Iterator[None]:
    """End the block quietly at the first stop signal. Later ones cannot cut its clean-up short."""

    def stop(*_: object) -> NoReturn:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # Heed nohup.
            signal.signal(number, stop)
    with contextlib.suppress(KeyboardInterrupt):
        yield


class Supervisor:
    """A context manager. Its children stop together when the block ends."""

    def __init__(self) -> None:
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        _stop([child.running for child in self._children], grace=GRACE_SECONDS)

    def start(self, child: Child) -> None:
        child.start()
        self._children.append(child)

    def keep_alive(self) -> NoReturn:
        while True:
            time.sleep(0.25)
            for child in self._children:
                child.restart_if_dead()
