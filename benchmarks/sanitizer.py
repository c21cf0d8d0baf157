"""Turns a second on one core: Turnmark's sanitizer beside Presidio's BatchAnalyzerEngine.

Usage: python -m benchmarks.sanitizer --baseline-model FOLDER FILE.jsonl...
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Callable
from pathlib import Path

# Read on import. Stock Presidio would fetch a list of domain suffixes while it is being timed.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

from platformdirs import user_cache_path
from presidio_analyzer import AnalyzerEngine, BatchAnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider

from evals.conversation import RawConversation, Turn
from evals.sanitizer.detect.words import is_ordinary
from evals.sanitizer.engine import Sanitizer
from evals.sanitizer.outcome import Sanitized
from evals.sanitizer.policy import Policy

Work = Callable[[list[RawConversation]], None]
WARM_UP = RawConversation(turns=(Turn(role="user", content="Ask Ama Oye: a@b.org, 555-0100"),))


def turnmark(cache_dir: Path, batch: int) -> Work:
    sanitizer = Sanitizer.load(cache_dir=cache_dir)

    def work(raws: list[RawConversation]) -> None:
        is_ordinary.cache_clear()  # No round may gain from the one before.
        for start in range(0, len(raws), batch):
            outcomes = sanitizer.sanitize(raws[start : start + batch], Policy())
            if not all(isinstance(outcome, Sanitized) for outcome in outcomes):
                raise SystemExit("A conversation was refused, so the rates do not compare.")

    return work


def presidio(model: Path) -> Work:
    """The stock analyzer. It only finds values, while Turnmark's time includes replacing them."""
    stock = NlpEngineProvider().nlp_configuration
    stock["models"] = [{"lang_code": "en", "model_name": str(model.resolve(strict=True))}]
    engine = NlpEngineProvider(nlp_configuration=stock).create_engine()
    analyzer = BatchAnalyzerEngine(AnalyzerEngine(nlp_engine=engine))

    def work(raws: list[RawConversation]) -> None:
        texts = [turn.content for raw in raws for turn in raw.turns]
        analyzer.analyze_iterator(texts, "en", batch_size=256)

    return work


def load(path: Path) -> list[RawConversation]:
    records = map(json.loads, path.read_bytes().splitlines())
    return [
        RawConversation(id=record["id"], turns=tuple(map(Turn.model_validate, record["messages"])))
        for record in records
    ]


def rate(work: Work, raws: list[RawConversation]) -> float:
    start = time.process_time()
    work(raws)
    return sum(len(raw.turns) for raw in raws) / (time.process_time() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--baseline-model", type=Path, required=True, help="en_core_web_lg")
    parser.add_argument("--cache-dir", type=Path, default=user_cache_path("turnmark"))
    parser.add_argument("--batch", type=int, default=100, help="conversations in each call")
    parser.add_argument("--rounds", type=int, default=5)
    args = parser.parse_args()
    contenders = turnmark(args.cache_dir, args.batch), presidio(args.baseline_model)
    for work in contenders:
        work([WARM_UP])
    print("| Set | Turnmark | BatchAnalyzerEngine | Ratio |\n| --- | --- | --- | --- |")
    for path in args.files:
        raws = load(path)
        rounds = [[rate(work, raws) for work in contenders] for _ in range(args.rounds)]
        ours, theirs = map(statistics.median, zip(*rounds, strict=True))
        print(f"| {path.stem} | {ours:,.0f} | {theirs:,.0f} | {ours / theirs:.1f} |")


if __name__ == "__main__":
    main()
