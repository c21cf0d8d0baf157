import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from tqdm import tqdm

from portal.console import Exit, TurnmarkCommand
from portal.integrations.benchmarking import load_job, run_job


class Command(TurnmarkCommand):
    help = "Run an EvalHub job of the DeepEval provider. It needs no database."

    def add_arguments(self, parser: CommandParser) -> None:
        default = os.environ.get("EVALHUB_JOB_SPEC_PATH") or "/meta/job.json"
        parser.add_argument("job", nargs="?", type=Path, default=Path(default), metavar="JOB.json")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")
        parser.add_argument("--adapter", action="store_true", help="report to EvalHub, by its SDK")

    def handle(self, *args: Any, job: Path, out: Path, adapter: bool, **options: Any) -> None:
        described = load_job(job)
        if adapter:
            try:
                from portal.integrations.adapter import Adapter
            except ImportError:
                raise CommandError(
                    "This needs an extra. Run: pip install 'turnmark[evalhub]'"
                ) from None
            summary = Adapter(job, out).run()
        else:
            with tqdm(desc="Scoring", leave=False, disable=None) as bar:
                summary = run_job(
                    described, beside=job.parent, out=out, advance=lambda *_: bar.update()
                )
        metrics = {each["metric_name"]: each["metric_value"] for each in summary["results"]}
        self.stdout.write("\n".join(f"{name}: {value:g}" for name, value in metrics.items()))
        self.stderr.write(
            f"Wrote {out / 'results_summary.json'}, and each reason to results.jsonl."
        )
        # To EvalHub any other status means a broken job, and low scores are a result.
        if metrics["num_failed"] and not adapter:
            sys.exit(Exit.FAILED)
        if not summary["num_examples_evaluated"] or (metrics["num_unscored"] and not adapter):
            sys.exit(Exit.UNSCORED if metrics["num_unscored"] else Exit.BAD_USAGE)
