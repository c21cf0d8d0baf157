"""An import through Chromium, beside the sanitizer alone on the same conversations.

Usage: python -m benchmarks.importing FILE
"""

import argparse
import multiprocessing
import time
from pathlib import Path

from benchmarks.harness import Site, serving
from evals.conversation import RawConversation
from evals.readers import Found, read
from evals.sanitizer.policy import Policy
from portal.imports.batching import BATCH_RECORDS
from portal.transcripts.sanitizing import load_sanitizer


def sanitize(raws: list[RawConversation]) -> None:
    load_sanitizer().sanitize(raws, Policy())


def sanitizer_alone(raws: list[RawConversation], processes: int) -> float:
    """With the model loaded and the file read beforehand, and nothing stored."""
    batches = [raws[start : start + BATCH_RECORDS] for start in range(0, len(raws), BATCH_RECORDS)]
    load_sanitizer()
    with multiprocessing.get_context("fork").Pool(processes) as pool:
        started = time.perf_counter()
        pool.map(sanitize, batches, chunksize=1)
        return time.perf_counter() - started


def import_in_browser(site: Site, file: Path) -> float:
    """From pressing Import until the page says that it is done."""
    site.post("/", name="bench")
    with site.window() as page:
        page.goto("/p/bench/imports/new/")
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
        took, workers = import_in_browser(site, file), len(site.bulk_workers())
    alone = sanitizer_alone(raws, workers)
    print(f"{len(raws):,} conversations, {turns:,} turns, {workers} workers")
    print(f"Import {took:.1f} s, sanitizer alone {alone:.1f} s, {alone / took:.0%}")


if __name__ == "__main__":
    main()
