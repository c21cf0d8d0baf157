"""How reasons with known faults are grouped, at several likenesses.

Usage: python -m benchmarks.grouping
"""

from collections import Counter
from pathlib import Path

import yaml

from evals import grouping
from evals.embedding import Embedder
from portal.environment import cache_dir


def main() -> None:
    by_fault = yaml.safe_load(Path(__file__).with_name("reasons.yaml").read_text())
    faults = [fault for fault, reasons in by_fault.items() for _ in reasons]
    texts = [grouping.essence(reason) for reasons in by_fault.values() for reason in reasons]
    vectors = Embedder(cache_dir()).embed(texts)
    print(f"{len(faults)} reasons, {len(by_fault)} faults")
    for alike in (0.2, 0.25, 0.3, 0.35, 0.4):
        labels = grouping.group(vectors, alike=alike)
        commonest = {
            label: n
            for (label, _), n in Counter(zip(labels, faults, strict=True)).most_common()[::-1]
        }
        share = sum(commonest.values()) / len(faults)
        print(f"{alike:.2f}: {len(commonest)} modes, {share:.0%} with their mode's main fault")


if __name__ == "__main__":
    main()
