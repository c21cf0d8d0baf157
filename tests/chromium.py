"""The browser for tests: the system's Chromium, or else the one that Playwright downloads."""

import shutil
import subprocess
import sys
from functools import cache


@cache
def executable():
    """Return `executable_path` for Playwright's `launch`, where None means its own download."""
    for name in ["chromium", "google-chrome", "chromium-browser"]:
        # Ubuntu may have a stand-in under these names that only says how to install a snap.
        if (path := shutil.which(name)) and _succeeds(path, "--version", capture_output=True):
            return path
    if not _succeeds(sys.executable, "-m", "playwright", "install", "--only-shell", "chromium"):
        sys.exit("Playwright could not download a browser. Install Chromium and try again.")
    return None


def _succeeds(*command, **options):
    return subprocess.run(command, check=False, **options).returncode == 0


if __name__ == "__main__":
    print("Browser:", executable() or "Playwright's Chromium")
