"""The web server's process. Threads read each body from its socket, so none touches the disk."""

import gc
import logging
import os
import re
import sys
from typing import Any

from django.urls import get_resolver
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
    def load_config(self) -> None:
        for name, value in (OPTIONS | {"bind": f"fd://{sys.argv[1]}"}).items():
            self.cfg.set(name, value)
        self.cfg.set("on_starting", _log_discreetly)

    def load(self) -> Any:
        return application


def _log_discreetly(_arbiter: object) -> None:
    # Django leaves it to the server to drop the body of a reply to HEAD, and this warns each time.
    logging.getLogger("gunicorn.http.wsgi").setLevel(logging.ERROR)
    for handler in logging.getLogger("gunicorn.error").handlers:
        handler.setFormatter(RequestlessFormatter())


if __name__ == "__main__":
    get_resolver().check()  # Imports every view once, before the workers fork.
    gc.freeze()  # The workers then share this memory, and do not sweep it when they exit.
    os.read(int(sys.argv[2]), 1)  # Until the database is ready.
    Server().run()
