"""Programs from conda-forge, installed in the cache folder on first use."""

import fcntl
import os
import signal
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from portal import environment
from portal.embedded import process
from portal.environment import SetupError


@dataclass(frozen=True)
class Program:
    title: str
    folder: str  # Names the version, so that a new requirement gets a new folder.
    requirement: str

    @property
    def prefix(self) -> Path:
        return environment.cache_dir() / "programs" / self.folder

    def is_installed(self) -> bool:
        return (self.prefix / ".installed").exists()

    def install(self) -> Path:
        """Return the folder of executables, downloading them first if need be."""
        try:
            if not self.is_installed():
                self._download()
        except OSError as error:
            raise SetupError(
                f"Cannot install {self.title} in {self.prefix}: {error.strerror}. "
                "Set TURNMARK_CACHE_DIR to a folder that this user owns, with space to spare."
            ) from error
        return self.prefix / "bin"

    def copy_to(self, prefix: Path) -> Path:
        """Install the same packages in a second place, without the network."""
        self._run_installer("copy", str(self.prefix), str(prefix))
        return prefix / "bin"

    def _download(self) -> None:
        self.prefix.parent.mkdir(parents=True, exist_ok=True)
        with (self.prefix.parent / f"{self.folder}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not self.is_installed():
                print(f"Downloading {self.title} (first use only)...", file=sys.stderr)
                self._run_installer("download", self.requirement, str(self.prefix))
                (self.prefix / ".installed").touch()

    def _run_installer(self, *arguments: str) -> None:
        installer = process.start(
            process.python("portal.embedded.conda", *arguments),
            orphan_signal=signal.SIGKILL,
            env=process.python_environment(),
            stderr=subprocess.PIPE,
            umask=0o022,  # PostgreSQL may run as another user.
        )
        try:
            complaint = os.fsdecode(installer.communicate()[1]).strip()
        finally:
            installer.kill()
        if installer.returncode:
            complaint = complaint or f"Its installer ended with status {installer.returncode}."
            raise SetupError(
                f"Could not get {self.title} from conda-forge: {complaint}\n"
                "Check the network and try again. Behind a proxy, set HTTPS_PROXY, and "
                "SSL_CERT_FILE if it has its own certificate."
            )
