"""The embedded Valkey. It keeps nothing on disk, because PostgreSQL owns the work."""

import socket
from pathlib import Path

from portal import environment
from portal.embedded.keeper import Launch
from portal.embedded.programs import Program
from portal.embedded.shared import Service

PROGRAM = Program("Valkey", "valkey-9", "valkey-server 9.*")


def _prepare(folder: Path) -> Launch:
    server = str(PROGRAM.install() / "valkey-server")
    options = ["--port", "0", "--unixsocket", "socket", "--unixsocketperm", "600", "--save", ""]
    return Launch(command=[server, *options], cwd=str(folder))


def _is_ready() -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(environment.socket_dir("valkey") / "socket")) == 0


SERVICE = Service("valkey", _prepare, _is_ready)
