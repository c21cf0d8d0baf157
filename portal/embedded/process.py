"""Child processes that do not outlive their parent."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

PR_SET_PDEATHSIG, PR_SET_NAME = 1, 15
_LIBC = ctypes.CDLL(None)

Process = subprocess.Popen[bytes]


def python(module: str, *arguments: str) -> list[str]:
    """Return the command that runs one of our modules, never a namesake in the current folder."""
    return [sys.executable, "-P", "-m", module, *arguments]


def python_environment() -> dict[str, str]:
    """Return an environment in which a child finds this copy of Turnmark, installed or not."""
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def start(command: Sequence[str], *, orphan_signal: int, **options: Any) -> Process:
    follow = partial(follow_parent, orphan_signal)
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, preexec_fn=follow, **options)


def follow_parent(orphan_signal: int) -> None:
    """Get beyond the reach of Ctrl-C, and have Linux signal us once the parent's thread ends."""
    os.setpgid(0, 0)  # Not a session, since Linux weighs niceness only within one.
    if sys.platform == "linux":
        _LIBC.prctl(PR_SET_PDEATHSIG, orphan_signal)


def rename(name: str) -> None:
    if sys.platform == "linux":
        _LIBC.prctl(PR_SET_NAME, name.encode())


def stop(child: Process, *, grace: float, stop_signal: int) -> None:
    child.send_signal(stop_signal)
    with contextlib.suppress(subprocess.TimeoutExpired):
        child.wait(grace)
    kill_group(child.pid)
    child.wait()


def kill_group(leader: int) -> None:
    """Whatever is left of a child and of its own children."""
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
