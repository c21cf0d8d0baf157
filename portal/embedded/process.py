"""Child processes that do not outlive their parent."""

import contextlib
import ctypes
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

PR_SET_PDEATHSIG = 1

Process = subprocess.Popen[bytes]


def python(module: str, *arguments: str) -> list[str]:
    """Return the command that runs one of our modules, never a namesake in the current folder."""
    return [sys.executable, "-P", "-m", module, *arguments]


def python_environment() -> dict[str, str]:
    """Return an environment in which a child finds this copy of Turnmark, installed or not."""
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]
    return os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, folders))}


def start(command: Sequence[str], *, orphan_signal: int, **options: Any) -> Process:
    """Start a child beyond the reach of Ctrl-C. Linux signals it if this thread ends first."""
    libc = ctypes.CDLL(None)

    def follow_parent() -> None:
        if sys.platform == "linux":
            libc.prctl(PR_SET_PDEATHSIG, orphan_signal)

    return subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        process_group=0,  # Not a session, since Linux weighs niceness only within one.
        preexec_fn=follow_parent,
        **options,
    )


def stop(children: Sequence[Process], *, grace: float, stop_signal: int = signal.SIGTERM) -> None:
    """Ask the children to stop, then kill whatever is left of them and of their own children."""
    deadline = time.monotonic() + grace
    for child in children:
        child.send_signal(stop_signal)
    for child in children:
        with contextlib.suppress(subprocess.TimeoutExpired):
            child.wait(deadline - time.monotonic())
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
