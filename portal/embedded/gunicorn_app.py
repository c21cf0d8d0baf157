"""The web server's process. Threads read each body from its socket, so none touches the disk."""

import gc
import logging
import re
import socket
from typing import Any

from django.conf import settings
from gunicorn.app.base import BaseApplication

from portal.embedded import process, supervisor
from portal.logs import DiscreetFormatter
from portal.wsgi import application

OPTIONS = {
    "worker_class": "gthread",  # Its timeout watches the process, never a slow request.
    "workers": min(max(process.cores(), 2), 4),
    "threads": 8,
    "keepalive": 75,  # Longer than clients wait, or one could post into a closing connection.
    "graceful_timeout": supervisor.GRACE_SECONDS - 1,
    "limit_request_line": 8190,
    "control_socket_disable": True,
    "loglevel": "warning",
}
# Gunicorn goes on to quote the request, and a query can hold what somebody searched for.
_QUOTATION = re.compile(r"^(Error handling request|Invalid request).*", re.DOTALL)


class RequestlessFormatter(DiscreetFormatter):
    def formatMessage(self, record: logging.LogRecord) -> str:  # noqa: N802
        record.message = _QUOTATION.sub(r"\1.", record.message)
        return super().formatMessage(record)


class Server(BaseApplication):
    def __init__(self, listener: socket.socket) -> None:
        self._bind = f"fd://{listener.fileno()}"
        super().__init__()

    def load_config(self) -> None:
        for name, value in (OPTIONS | {"bind": self._bind}).items():
            self.cfg.set(name, value)
        self.cfg.set("on_starting", _log_discreetly)

    def load(self) -> Any:
        return application


def _log_discreetly(_arbiter: object) -> None:
    # Django leaves it to the server to drop the body of a reply to HEAD, and this warns each time.
    logging.getLogger("gunicorn.http.wsgi").setLevel(logging.ERROR)
    for handler in logging.getLogger("gunicorn.error").handlers:
        handler.setFormatter(RequestlessFormatter())


def run(listener: socket.socket) -> None:
    # Django answers only to names that it knows.
    host = listener.getsockname()[0]
    settings.ALLOWED_HOSTS.append(f"[{host}]" if ":" in host else host)
    gc.set_threshold(20_000)  # A request makes thousands of objects, and few outlive it.
    Server(listener).run()
