"""The web role as its supervisor sees it. The supervisor holds the port, so restarts keep it."""

import argparse
import errno
import ipaddress
import select
import signal
import socket
from collections.abc import Iterator

from django.urls import get_resolver

from portal import environment
from portal.accounts.actions import invite_first_administrator
from portal.embedded.supervisor import Child, Supervisor
from portal.environment import SetupError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=port, default=8000, help="default: 8000; 0 picks one that is free"
    )
    parser.add_argument(
        "--host", default="127.0.0.1", help="default: 127.0.0.1; 0.0.0.0 is every network"
    )


def port(text: str) -> int:
    if not 0 <= int(text) < 2**16:
        raise ValueError(text)
    return int(text)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except (OSError, TypeError) as error:
        code = getattr(error, "errno", None)
        if code not in {errno.EADDRINUSE, errno.EACCES}:
            raise SetupError(
                f"{host} is not an address of this machine. Use --host 0.0.0.0 for all of them."
            ) from error
        trouble = "is in use" if code == errno.EADDRINUSE else "is closed to this user"
        other = 8000 if port < 1024 else port + 1
        raise SetupError(
            f"Port {port} {trouble}. Choose another: add --port {other}, "
            f"or run `make serve PORT={other}`."
        ) from error


def start(listener: socket.socket, supervisor: Supervisor) -> None:
    """Start the web server, and say where it is once it answers."""
    invitation = invite_first_administrator()
    get_resolver().check()  # Imports every view once, for all the processes to share.
    server = Child("turnmark-web", "portal.embedded.gunicorn_app.run", listener, signal.SIGTERM)
    supervisor.start(server)
    _wait_for_answer(listener, server)
    print(*_greeting(listener, invitation), sep="\n", flush=True)


def _wait_for_answer(listener: socket.socket, server: Child) -> None:
    with socket.create_connection((_host(listener), listener.getsockname()[1])) as visitor:
        visitor.sendall(b"HEAD / HTTP/1.0\r\nHost: localhost\r\n\r\n")
        while not select.select([visitor], [], [], 0.1)[0]:
            if not server.running.is_alive():
                raise SetupError("The web server did not start. The lines above say why.")


def _greeting(listener: socket.socket, invitation: str | None) -> Iterator[str]:
    url = environment.public_url() or _direct_url(listener)
    yield f"Turnmark is running at {url} (Ctrl-C stops it)."
    address = ipaddress.ip_address(listener.getsockname()[0])
    if address.is_unspecified and not environment.public_url():
        yield "To let other machines in, set TURNMARK_PUBLIC_URL to the address that they will use."
    if address.is_loopback and url != _direct_url(listener):
        yield (
            f"It listens only at {_direct_url(listener)}. Unless a proxy forwards to that, add "
            "--host 0.0.0.0, or run `make serve HOST=0.0.0.0`."
        )
    if invitation:
        yield "To create the first administrator, open this link. It works once."
        yield url + invitation


def _host(listener: socket.socket) -> str:
    """Return an address at which this machine reaches the listener."""
    host: str = listener.getsockname()[0]
    return {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)


def _direct_url(listener: socket.socket) -> str:
    host = _host(listener)
    return f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
