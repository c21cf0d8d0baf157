"""Check the readers against real files, and time them.

    python -m benchmarks.formats FORMATS [--corpora CORPORA] [--megabytes 500]

FORMATS holds expected.csv and the files that it lists. CORPORA holds NAME/conversations.jsonl[.gz].
With --megabytes, large files are made from the corpora and each is read in a process of its own.
"""

import argparse
import csv
import gzip
import json
import resource
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from typing import IO, Any

from evals.readers import AmbiguousError, Found, UnreadableError, read

COUNTS = ("conversations", "user_turns", "assistant_turns_with_text")
Record = dict[str, Any]


def count(path: Path) -> tuple[int, ...]:
    """Conversations, user turns with text, assistant turns with text and rejections."""
    tally: Counter[str] = Counter()
    with path.open("rb") as file:
        for outcome in read([file]):
            tally[type(outcome).__name__] += 1
            if isinstance(outcome, Found):
                tally.update(t.role for t in outcome.conversation.turns if t.content.strip())
    return tuple(tally[key] for key in ("Found", "user", "assistant", "Rejection"))


def check(folder: Path, row: Record) -> bool:
    """Blank counts mean that the reader must ask, and zero that it must refuse."""
    expected = ", ".join(row[name] for name in COUNTS)
    started = time.process_time()
    try:
        result = ", ".join(map(str, count(folder / row["path"])[:3]))
        is_right = result == expected
    except AmbiguousError as error:
        result, is_right = str(error), not row["user_turns"]
    except UnreadableError as error:
        result, is_right = str(error), row["conversations"] == "0"
    took = 1000 * (time.process_time() - started)
    verdict = "ok" if is_right else f"WRONG, expected {expected}"
    print(f"{row['path']:45} {took:5.0f} ms  {verdict}: {result}")
    return is_right


def records_in(path: Path) -> list[Record]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines()]


def check_corpus(path: Path) -> bool:
    started = time.process_time()
    found, *_, rejected = count(path)
    took = 1000 * (time.process_time() - started)
    is_right = (found, rejected) == (len(records_in(path)), 0)
    print(f"{path.parent.name:45} {took:5.0f} ms  {'ok' if is_right else 'WRONG'}: {found}")
    return is_right


def write_lines(out: IO[str], records: Iterator[Record]) -> None:
    out.writelines(json.dumps(record) + "\n" for record in records)


def write_array(out: IO[str], records: Iterator[Record]) -> None:
    out.write("[" + json.dumps(next(records)))
    out.writelines("," + json.dumps(record) for record in records)
    out.write("]")


def write_traces(out: IO[str], records: Iterator[Record]) -> None:
    """A Langfuse trace for each reply, which repeats the history before it."""
    for record in records:
        messages = record["messages"]
        for index, reply in enumerate(messages):
            if reply["role"] == "assistant" and reply.get("content"):
                trace = {"id": f"{record['id']}-{index}", "sessionId": record["id"]}
                out.write(json.dumps(trace | {"input": messages[:index], "output": reply}) + "\n")


def write_rows(out: IO[str], records: Iterator[Record]) -> None:
    writer = csv.writer(out)
    writer.writerow(["conversation_id", "role", "content"])
    for record in records:
        writer.writerows([record["id"], m["role"], m.get("content")] for m in record["messages"])


WRITERS: dict[str, Callable[[IO[str], Iterator[Record]], None]] = {
    "JSON Lines": write_lines,
    "JSON array": write_array,
    "Langfuse traces": write_traces,
    "CSV, a row for each message": write_rows,
}


def measure(path: Path) -> tuple[tuple[int, ...], float, int]:
    started = time.process_time()
    counts = count(path)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return counts, time.process_time() - started, peak * (1 if sys.platform == "darwin" else 1024)


def time_large_files(corpora: list[Path], megabytes: int) -> None:
    records = [record for path in corpora for record in records_in(path)]

    def until_full(out: IO[str]) -> Iterator[Record]:
        for number, record in enumerate(cycle(records)):
            if out.tell() >= megabytes * 10**6:
                return
            yield record | {"id": f"c{number}"}

    # The server forks its workers from a fresh process, so they inherit no peak from this one.
    for name, write in WRITERS.items():
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="") as out:
            write(out.file, until_full(out.file))
            out.flush()
            with ProcessPoolExecutor(1, get_context("forkserver")) as process:
                counts, seconds, peak = process.submit(measure, Path(out.name)).result()
        print(
            f"{name:30} {megabytes} MB: {counts[0]:,} conversations, {counts[3]} rejected, "
            f"{seconds:.0f} s of CPU, {megabytes / seconds:.1f} MB/s, peak {peak / 10**6:.0f} MB"
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", type=Path)
    parser.add_argument("--corpora", type=Path)
    parser.add_argument("--megabytes", type=int)
    options = parser.parse_args()
    if options.megabytes and not options.corpora:
        parser.error("--megabytes needs --corpora")
    with (options.formats / "expected.csv").open(encoding="utf-8", newline="") as expected:
        results = [check(options.formats, row) for row in csv.DictReader(expected)]
    corpora = sorted(options.corpora.glob("*/conversations.jsonl*")) if options.corpora else []
    results += map(check_corpus, corpora)
    print(f"{sum(results)} of {len(results)} files are read as expected.")
    if options.megabytes:
        time_large_files(corpora, options.megabytes)
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
