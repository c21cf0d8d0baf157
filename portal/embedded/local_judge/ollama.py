"""The embedded Ollama, and calls to its own API. It listens only on the loopback address."""

import contextlib
import json
import socket
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import httpx
import psutil

from portal import environment
from portal.embedded import process, shared
from portal.embedded.keeper import Launch
from portal.embedded.local_judge.errors import LocalJudgeError
from portal.embedded.local_judge.sources import store
from portal.embedded.programs import Program
from portal.environment import SetupError

PROGRAM = Program("Ollama", "ollama-0.24", "ollama 0.24.* cpu*")
HOST = "127.0.0.1"


class RefusalError(Exception):
    """Ollama did not do what it was asked. The message is its own."""


@contextlib.contextmanager
def running() -> Iterator[None]:
    with contextlib.ExitStack() as service:
        try:
            service.enter_context(shared.using(SERVICE))
        except SetupError as error:
            raise LocalJudgeError(str(error)) from error
        yield


def url() -> str:
    return f"http://{HOST}:{_port_file().read_text()}"


def models() -> Path:
    return store() / "models"


def threads() -> int:
    """Leave a core free: the threads spin for each other, so one that must share stalls all."""
    return max(1, min(psutil.cpu_count(logical=False) or 1, process.cores() - 1))


def call(path: str, method: str = "POST", **request: Any) -> Iterator[dict[str, Any]]:
    """Yield each line of the answer. Leaving early makes Ollama drop the work."""
    try:
        with httpx.stream(
            method, f"{url()}/api/{path}", timeout=None, trust_env=False, verify=False, **request
        ) as response:
            for line in filter(None, response.iter_lines()):
                if "error" in (answer := json.loads(line)):
                    raise RefusalError(answer["error"])
                yield answer
            response.raise_for_status()
    except (httpx.HTTPError, json.JSONDecodeError) as error:
        raise RefusalError(f"it broke off; see {_port_file().with_name('log')}") from error


def ask(path: str, method: str = "POST", **request: Any) -> dict[str, Any]:
    return [{}, *call(path, method, **request)][-1]


def _port_file() -> Path:
    return environment.data_dir() / "ollama" / "port"


def _prepare(folder: Path) -> Launch:
    program = PROGRAM.install() / "ollama"
    port = _free_port()
    _port_file().write_text(str(port))
    settings = {
        "HOME": str(folder),
        "OLLAMA_HOST": f"{HOST}:{port}",
        "OLLAMA_MODELS": str(models()),
        "OLLAMA_NO_CLOUD": "1",
        "OLLAMA_NOPRUNE": "1",  # Another data folder's Ollama may be importing into the same cache.
        "OLLAMA_MAX_LOADED_MODELS": "1",
        "OLLAMA_NUM_PARALLEL": "1",
    }
    return Launch(command=[str(program), "serve"], cwd=str(folder), env=settings)


def _free_port() -> int:
    """Prefer the last one, so that addresses in use outlast a restart."""
    try:
        probe = socket.create_server((HOST, int(_port_file().read_text())))
    except (OSError, ValueError):
        probe = socket.create_server((HOST, 0))
    with probe:
        return int(probe.getsockname()[1])


def _is_ready() -> bool:
    try:
        return "version" in ask("version", "GET")
    except RefusalError:
        return False


SERVICE = shared.Service("ollama", _prepare, _is_ready)
