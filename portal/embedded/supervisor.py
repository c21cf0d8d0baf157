"""Keeps the web server and the workers running until this process is told to stop."""

import contextlib
import logging
import signal
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NoReturn, Self

from portal.embedded import process

logger = logging.getLogger(__name__)

GRACE_SECONDS = 6
LONGEST_PAUSE_SECONDS = 30
STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]


@dataclass
class Child:
    title: str
    command: list[str]
    orphan_signal: int = signal.SIGKILL
    inherits: Sequence[int] = ()
    running: process.Process = field(init=False)
    _pause: float = 1  # The least time between two starts. It doubles while they keep failing.

    def start(self) -> None:
        self._started_at = time.monotonic()
        self.running = process.start(
            self.command,
            orphan_signal=self.orphan_signal,
            env=process.python_environment(),
            pass_fds=self.inherits,
        )

    def restart_if_dead(self) -> None:
        age = time.monotonic() - self._started_at
        if (status := self.running.poll()) is None or age < self._pause:
            return
        logger.warning("%s ended with status %d. Starting it again.", self.title, status)
        is_failing = age < 2 * LONGEST_PAUSE_SECONDS
        self._pause = min(2 * self._pause, LONGEST_PAUSE_SECONDS) if is_failing else 1
        process.stop([self.running], grace=0)
        self.start()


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
        process.stop([child.running for child in self._children], grace=GRACE_SECONDS)

    def start(self, *children: Child) -> None:
        for child in children:
            child.start()
            self._children.append(child)

    def keep_alive(self) -> NoReturn:
        while True:
            time.sleep(0.25)
            for child in self._children:
                child.restart_if_dead()
