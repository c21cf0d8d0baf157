"""The small process that keeps one service running while anyone is connected to the keeper.

The kernel closes a user's connection however that user ends, so the count cannot go stale.
"""

import contextlib
import json
import os
import selectors
import shutil
import signal
import socket
import sys
from dataclasses import dataclass, field
from pathlib import Path

from portal.embedded import process

WELCOME = b"+"
GRACE_SECONDS = 30


@dataclass
class Launch:
    """How to run a service. It reaches the keeper as JSON."""

    command: list[str]
    cwd: str
    env: dict[str, str] = field(default_factory=dict)
    user: int | None = None
    group: int | None = None
    stop_signal: int = signal.SIGTERM
    temporary: list[str] = field(default_factory=list)  # Paths to remove afterwards.


def keep(launch: Launch, listener: socket.socket, lock: int) -> None:
    with contextlib.ExitStack() as cleanup:
        cleanup.callback(_remove, launch.temporary)
        service = process.start(
            launch.command,
            orphan_signal=launch.stop_signal,
            cwd=launch.cwd,
            env=launch.env,
            user=launch.user,
            group=launch.group,
            extra_groups=None if launch.user is None else [],
            pass_fds=[lock],  # So that no successor starts while any part of this one lives.
        )
        cleanup.callback(process.stop, service, grace=GRACE_SECONDS, stop_signal=launch.stop_signal)
        cleanup.callback(listener.close)
        _wait_for_last_user(listener, service)


def _wait_for_last_user(listener: socket.socket, service: process.Process) -> None:
    selector = selectors.DefaultSelector()
    selector.register(listener, selectors.EVENT_READ)
    users = 0
    while service.poll() is None:
        for key, _ in selector.select(timeout=0.2):
            if key.fileobj is listener:
                connection, _address = listener.accept()
                with contextlib.suppress(ConnectionError):
                    connection.send(WELCOME)
                selector.register(connection.detach(), selectors.EVENT_READ)
                users += 1
            elif users == 1:
                return  # The connection closes when we exit, which tells its user that all is over.
            else:
                selector.unregister(key.fd)
                os.close(key.fd)
                users -= 1


def _remove(paths: list[str]) -> None:
    for path in map(Path, paths):
        if path.is_symlink():
            path.unlink()
        else:
            shutil.rmtree(path, ignore_errors=True)


def _stop_once(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, _stop_once)
    listener_fd, lock_fd, description = sys.argv[1:]
    keep(Launch(**json.loads(description)), socket.socket(fileno=int(listener_fd)), int(lock_fd))
