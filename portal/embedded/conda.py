"""Installs conda-forge's packages. It runs as a child, so that no server carries the solver."""

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

import rattler

from portal import environment

CACHE = environment.cache_dir() / "conda"


async def download(requirement: str, prefix: str) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [requirement],
        gateway=rattler.Gateway(cache_dir=CACHE / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await _install(records, prefix)


async def copy(original: str, prefix: str) -> None:
    files = Path(original, "conda-meta").glob("*.json")
    await _install([rattler.PrefixRecord.from_path(file) for file in files], prefix)


async def _install(records: Sequence[rattler.RepoDataRecord], prefix: str) -> None:
    await rattler.install(list(records), prefix, cache_dir=CACHE / "packages", show_progress=False)


if __name__ == "__main__":
    action, *arguments = sys.argv[1:]
    try:
        asyncio.run(download(*arguments) if action == "download" else copy(*arguments))
    except Exception as error:  # rattler's errors share no base class.
        sys.exit(str(error))
    os._exit(0)  # rattler's threads can outlive the interpreter's shutdown, and crash it.
