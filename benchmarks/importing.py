"""An import through Chromium, beside the sanitizer alone on the same conversations.

Usage: python -m benchmarks.importing FILE
"""

import argparse
import multiprocessing
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Site, serving
from evals.conversation import RawConversation
from evals.readers import Found, read
from evals.sanitizer.policy import Policy
from portal.imports.batching import BATCH_RECORDS
from portal.transcripts.sanitizing import load_sanitizer

ROUNDS = ("cold", "warm")  # In the first, both sides have yet to load the model.


def sanitize(raws: list[RawConversation]) -> None:
    load_sanitizer().sanitize(raws, Policy())


def sanitizer_alone(raws: list[RawConversation], processes: int) -> Iterator[float]:
    """With the file read beforehand, and nothing stored."""
    batches = [raws[start : start + BATCH_RECORDS] for start in range(0, len(raws), BATCH_RECORDS)]
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        for _ in ROUNDS:
            started = time.perf_counter()
            pool.map(sanitize, batches, chunksize=1)
            yield time.perf_counter() - started


def import_in_browser(site: Site, file: Path, project: str) -> float:
    """From pressing Import until the page says that it is done."""
    site.post("/", name=project)
    with site.window() as page:
        page.goto(f"/p/{project}/imports/new/")
        page.set_input_files("[name=files]", file)
        site.wait_until_idle()
        started = time.perf_counter()
        page.get_by_role("button", name="Import").click()
        page.wait_for_selector("h1 .done", timeout=0)
        return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    file = parser.parse_args().file
    with file.open("rb") as stream:
        raws = [each.conversation for each in read([stream]) if isinstance(each, Found)]
    turns = sum(len(raw.turns) for raw in raws)
    with serving() as site:
        workers = len(site.bulk_workers())
        imports = [import_in_browser(site, file, project) for project in ROUNDS]
    print(f"{len(raws):,} conversations, {turns:,} turns, {workers} workers")
    for name, took, alone in zip(ROUNDS, imports, sanitizer_alone(raws, workers), strict=True):
        print(f"{name}: import {took:.1f} s, sanitizer alone {alone:.1f} s, {alone / took:.0%}")


if __name__ == "__main__":
    main()
