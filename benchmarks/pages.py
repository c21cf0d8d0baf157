"""Pages of a large project: its transcripts, three runs of exact checks, failures and labels.

Usage: python -m benchmarks.pages FILE [TRANSCRIPTS]
FILE gives the conversations, which repeat until there are enough.
"""

import argparse
import time
from collections.abc import Iterator
from io import BytesIO
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles

from django.db import connection
from playwright.sync_api import Page

from benchmarks.harness import Site, serving, wait_for
from evals.conversation import Conversation
from evals.readers import Found, read
from evals.rubric import rubric_adapter
from portal.accounts.models import Project, User
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.labelling import create_task
from portal.datasets.actions import add_to_dataset
from portal.modes.queries import ungrouped
from portal.rubrics.actions.versions import create_rubric
from portal.runs.actions import start_run
from portal.transcripts.models import Transcript

TIMES = 40
PHRASES = {
    "apologises": ["sorry"],
    "hedges": ["unfortunately", "unable"],
    "sells": ["hotel", "flight", "restaurant", "movie"],
}
# From a key press to the frame that shows another conversation.
TIME_A_KEY = """key => new Promise(resolve => {
  const title = () => document.querySelector(".reading h2")?.textContent;
  const [started, before] = [performance.now(), title()];
  const look = () => title() === before ? setTimeout(look, 1)
    : requestAnimationFrame(() => resolve(performance.now() - started));
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  look();
})"""


def fill(project: Project, file: Path, size: int) -> None:
    """The public conversations go in as they are, since importing is not what is timed."""
    with file.open("rb") as stream:
        raws = [each.conversation for each in read([stream]) if isinstance(each, Found)]
    numbered = enumerate(islice(cycle(raws), size))
    conversations = (
        Conversation(id=f"c{n}", turns=r.turns, metadata=r.metadata) for n, r in numbered
    )
    while rows := [Transcript(project=project, conversation=c) for c in islice(conversations, 500)]:
        Transcript.objects.bulk_create(rows)
    everything, user = project.transcripts.all(), User.objects.get()
    dataset = add_to_dataset(
        project=project, name="all", transcripts=everything, description="", by=user
    )
    for name, phrases in PHRASES.items():
        definition = rubric_adapter.validate_python({"kind": "must_not_say", "phrases": phrases})
        rubric = create_rubric(project=project, name=name, definition=definition, by=user)
        start_run(dataset=dataset, versions=[rubric.latest], judge=None, by=user)
    labels = (f"c{n},,r{rater},tone,{n * rater % 3}\n" for n in range(1000) for rater in range(3))
    header = "conversation_id,turn,rater,question,value\n"
    import_labels(project=project, file=BytesIO("".join([header, *labels]).encode()))
    options = {"size": 2000, "labels_per_item": 1, "is_random_sample": True}
    create_task(rubric=rubric, dataset=dataset, reviewers=[user], by=user, **options)
    wait_for(lambda: not project.runs.filter(state="running"), every=2)
    wait_for(lambda: not ungrouped().exists(), every=2)
    connection.cursor().execute("VACUUM ANALYZE")


def paths(project: Project) -> Iterator[str]:
    transcript, run = project.transcripts.last(), project.runs.first()
    yield from ("", "transcripts/", "transcripts/?page=99999", f"transcripts/{transcript.pk}/")
    yield from (
        "transcripts/?q=restaurant",
        "transcripts/?q=zanzibar",
        "datasets/",
        "datasets/all/",
    )
    yield from ("redaction/", "rubrics/", "rubrics/sells/", "labels/", "labels/questions/1/")
    yield from (
        "rubrics/sells/calibration/",
        "runs/",
        f"runs/{run.pk}/",
        f"runs/{run.pk}/?page=99999",
    )
    yield from ("triage/", f"triage/{project.failures.last().pk}/", "triage/all/?page=99999")
    yield from ("triage/modes/", f"triage/modes/{project.modes.first().pk}/")


def report(name: str, times: list[float]) -> None:
    print(
        f"{name:34} median {median(times):5.0f} ms, 95th {quantiles(times, n=20)[-1]:5.0f} ms",
        flush=True,
    )


def time_request(site: Site, path: str) -> float:
    started = time.perf_counter()
    site.client.get(f"/p/bench/{path}", follow_redirects=True).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def time_key(page: Page, key: str) -> float:
    page.wait_for_timeout(150)
    return page.evaluate(TIME_A_KEY, key)


def measure(site: Site, project: Project) -> None:
    for path in paths(project):
        report(f"/{path}", [time_request(site, path) for _ in range(TIMES + 4)][4:])
    with site.window() as page:
        for path, key in (("triage/", "j"), ("triage/", "1"), ("labels/tasks/1/", "1")):
            page.goto(f"/p/bench/{path}")
            report(f"Key {key} on /{path}", [time_key(page, key) for _ in range(TIMES)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("size", type=int, nargs="?", default=100_000)
    options = parser.parse_args()
    with serving() as site:
        site.post("/", name="bench")
        fill(project := Project.objects.get(), options.file, options.size)
        print(f"{options.size:,} transcripts, {project.failures.count():,} failures")
        site.wait_until_idle()
        measure(site, project)


if __name__ == "__main__":
    main()
