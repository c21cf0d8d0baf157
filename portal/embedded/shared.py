"""A service shared by every process that uses this data folder.

The first user starts a keeper for it, the others connect to that keeper, and whoever is still
there when the service or its keeper dies starts another.
"""

import contextlib
import dataclasses
import fcntl
import json
import logging
import os
import select
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from portal import environment
from portal.embedded import process
from portal.embedded.keeper import WELCOME, Launch
from portal.environment import SetupError

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.02
RETRY_SECONDS = 5
PATIENCE_SECONDS = 600  # Another process may be downloading the service, or recovering a database.


# A fork in the middle of a restart would keep the service's lock for as long as it lived.
_changing = threading.RLock()
os.register_at_fork(
    before=_changing.acquire, after_in_parent=_changing.release, after_in_child=_changing.release
)


@dataclasses.dataclass(frozen=True)
class Service:
    name: str
    prepare: Callable[[Path], Launch]  # Gets the service's folder, while nobody else is using it.
    is_ready: Callable[[], bool]


@contextlib.contextmanager
def using(service: Service) -> Iterator[None]:
    """Keep the service running. If this is its last user, leaving waits until it has stopped."""
    connection = _join(service)
    leaving = threading.Event()

    def rejoin_when_dropped() -> None:
        nonlocal connection
        while True:
            _hear(connection)
            with _changing:
                if leaving.is_set():
                    return
                logger.warning("%s has stopped. Starting it again.", service.name)
                try:
                    dropped, connection = connection, _join(service)
                    dropped.close()
                    continue
                except (SetupError, OSError) as error:
                    logger.error("%s", error)
            leaving.wait(RETRY_SECONDS)

    watcher = threading.Thread(target=rejoin_when_dropped, daemon=True)
    watcher.start()
    try:
        yield
    finally:
        leaving.set()
        with _changing, contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_WR)
        watcher.join()
        connection.close()


def _join(service: Service) -> socket.socket:
    folder = environment.make_data_dir() / service.name
    folder.mkdir(mode=0o700, exist_ok=True)
    address = environment.socket_dir(service.name) / "keeper"
    _refuse_strangers(folder, address.parent)
    deadline = time.monotonic() + PATIENCE_SECONDS
    while time.monotonic() < deadline:
        with contextlib.ExitStack() as attempt:
            connection = attempt.enter_context(socket.socket(socket.AF_UNIX))
            joined = connection.connect_ex(str(address)) == 0
            started = not joined and _start_keeper(service, folder, address, connection)
            if (joined or started) and _becomes_ready(service, connection, deadline):
                attempt.pop_all()
                return connection
            if started:
                last_words = (folder / "log").read_text(errors="replace").splitlines()[-5:]
                summary = f"{service.name} did not start. The end of {folder / 'log'} says why:"
                raise SetupError("\n".join([summary, *last_words]))
        time.sleep(POLL_SECONDS)
    raise SetupError(
        f"{service.name} does not answer. See {folder / 'log'}, end any process that still "
        f"holds {folder / 'lock'}, and try again."
    )


def _refuse_strangers(*paths: Path) -> None:
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            if path.lstat().st_uid != os.geteuid():
                raise SetupError(
                    f"{path} belongs to another user. Run Turnmark as that user, or set "
                    "TURNMARK_DATA_DIR to another folder."
                )


def _start_keeper(service: Service, folder: Path, address: Path, first_user: socket.socket) -> bool:
    """Start a keeper with its first user connected. False means that someone else has the job."""
    with (folder / "lock").open("w") as lock, socket.socket(socket.AF_UNIX) as listener:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        launch = service.prepare(folder)
        if address.parent != folder:
            address.parent.unlink(missing_ok=True)
            address.parent.symlink_to(folder)
            launch.temporary.append(str(address.parent))
        address.unlink(missing_ok=True)
        listener.bind(str(address))
        listener.listen()
        first_user.connect(str(address))
        with contextlib.suppress(FileNotFoundError):
            (folder / "log").replace(folder / "log.previous")
        inherited = [listener.fileno(), lock.fileno()]
        arguments = [*map(str, inherited), json.dumps(dataclasses.asdict(launch))]
        with (folder / "log").open("w") as log:
            keeper = subprocess.Popen(
                process.python("portal.embedded.keeper", *arguments),
                cwd=folder,
                env=process.python_environment(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=inherited,
                start_new_session=True,
            )
    threading.Thread(target=keeper.wait, daemon=True).start()
    return True


def _becomes_ready(service: Service, connection: socket.socket, deadline: float) -> bool:
    if _hear(connection) != WELCOME:
        return False
    watch = select.poll()
    watch.register(connection, select.POLLIN)
    while not service.is_ready():
        if watch.poll(POLL_SECONDS * 1000) or time.monotonic() > deadline:
            return False
    return True


def _hear(connection: socket.socket) -> bytes:
    """Wait for the keeper to speak. Nothing means that it has hung up."""
    try:
        return connection.recv(1)
    except ConnectionError:
        return b""
