"""Runs against a judge that answers in 200 ms, beside DeepEval's own `evaluate()`.

Usage: python -m benchmarks.runs FILE [PART...]
FILE gives the conversations. The parts are: tuned, stock, scale, varied, metrics.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from django.db import connection

from benchmarks.harness import Site, serving, wait_for
from evals.conversation import Conversation
from evals.readers import Found, read
from evals.rubric import rubric_adapter
from portal.accounts.models import Project
from portal.datasets.actions import add_to_dataset
from portal.judges.models import Judge
from portal.rubrics.actions.versions import create_rubric
from portal.transcripts.models import Transcript

LATENCY, SIZE, TURNS = 0.2, 1000, 10
STEPS = ["Check that the assistant does what was asked.", "Check that it confirms each detail."]
METRICS = {
    "turn_relevancy": {},
    "knowledge_retention": {},
    "conversation_completeness": {},
    "role_adherence": {"chatbot_role": "A booking assistant."},
    "topic_adherence": {"topics": ["bookings"]},
}


@contextmanager
def fake_judge(*flags: str) -> Iterator[str]:
    command = [sys.executable, "-m", "tests.fake_judge", f"--latency={LATENCY}", "--fault=Sorry"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*command, *flags], text=True, **pipes) as judge:
        yield judge.stdout.readline().strip()


class Bench:
    def __init__(self, site: Site, conversations: list[Conversation]) -> None:
        self.site, self.conversations = site, conversations
        site.post("/", name="bench")
        self.project = Project.objects.get()
        self.store(SIZE)

    def store(self, size: int) -> None:
        """The public conversations go in as they are, since importing is not what is timed."""
        lacking = islice(cycle(self.conversations), size - self.project.transcripts.count())
        rows = (Transcript(project=self.project, conversation=each) for each in lacking)
        Transcript.objects.bulk_create(rows, batch_size=500)
        everything = self.project.transcripts.all()
        add_to_dataset(
            project=self.project, name=str(size), transcripts=everything, description="", by=None
        )
        connection.cursor().execute("VACUUM ANALYZE")

    def run(self, url: str, concurrency: int, size: int = SIZE, **rubric: object) -> str:
        """From pressing Run to the last stored result, with the limit that the judge sets."""
        name = f"n{self.project.runs.count()}"
        definition = rubric_adapter.validate_python(
            rubric or {"criteria": "Helps.", "steps": STEPS}
        )
        version = create_rubric(
            project=self.project, name=name, definition=definition, by=None
        ).latest
        self.site.post(
            "/judges/new/", name=name, url=url, model=name, concurrency=concurrency, timeout=60
        )
        chosen = {"dataset": size, "versions": version.pk, "judge": Judge.objects.get(slug=name).pk}
        workers, memory = self.site.bulk_workers(), [0]
        started = time.time()
        self.site.post("/p/bench/runs/new/", repeats=1, afresh="on", **chosen)
        ended = self.project.runs.filter(versions=version).exclude(ended_at=None)
        wait_for(
            lambda: memory.extend(w.memory_full_info().uss for w in workers) or ended.all(),
            every=0.5,
        )
        run = ended.get()
        if run.results.exclude(status="unscored").count() != size:
            raise SystemExit(f"Not everything was scored. {run.problem}")
        seconds = run.ended_at.timestamp() - started
        return f"{seconds:6.2f} s {size / seconds:5.0f} results/s {max(memory) / 1e6:4.0f} MB"

    def deepeval(self, url: str, concurrency: int, mode: str) -> str:
        cases = [[t.as_message() for t in each.turns] for each in self.conversations[:SIZE]]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "cases.json").write_text(json.dumps({"steps": STEPS, "cases": cases}))
            script = Path(__file__).with_name("deepeval_alone.py")
            command = [sys.executable, "-P", script, "cases.json", url, str(concurrency), mode]
            seconds, scored = subprocess.check_output(command, cwd=folder, text=True).split()[-2:]
        return f"{float(seconds):6.2f} s, {scored} scored"


def load(file: Path) -> list[Conversation]:
    with file.open("rb") as stream:
        raws = [each.conversation for each in read([stream]) if isinstance(each, Found)]
    spoken = ([t for t in raw.turns if t.role != "tool" and not t.tool_calls] for raw in raws)
    return [Conversation(turns=turns[:TURNS]) for turns in spoken if len(turns) >= TURNS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument(
        "parts", nargs="*", default=["tuned", "stock", "scale", "varied", "metrics"]
    )
    options = parser.parse_args()
    with serving() as site, fake_judge() as url:
        bench = Bench(site, load(options.file))
        site.wait_until_idle()
        modes = [mode for mode in ("tuned", "stock") if mode in options.parts]
        for concurrency in (20, 100) if modes else ():
            print(f"Concurrency {concurrency}: the limit is {SIZE * LATENCY / concurrency:.0f} s")
            print("  Turnmark", bench.run(url, concurrency), flush=True)
            for mode in modes:
                print(f"  DeepEval, {mode}", bench.deepeval(url, concurrency, mode), flush=True)
        if "varied" in options.parts:
            with fake_judge("--varied") as varied:
                print("Exponential latency", bench.run(varied, 100), flush=True)
        for kind in METRICS if "metrics" in options.parts else ():
            print(f"{kind:26}", bench.run(url, 100, kind=kind, **METRICS[kind]), flush=True)
        for size in (10_000, 50_000) if "scale" in options.parts else ():
            bench.store(size)
            print(f"{size:,} results", bench.run(url, 100, size), flush=True)


if __name__ == "__main__":
    main()
