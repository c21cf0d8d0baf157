"""Pages of a large project: its transcripts, three runs of exact checks, failures and labels.

Usage: python -m benchmarks.pages FILE [TRANSCRIPTS]
FILE gives the conversations, which repeat until there are enough.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import chain, cycle, islice
from pathlib import Path
from statistics import median, quantiles

import httpx
from django.db import connection
from django.test import Client
from playwright.sync_api import Page

from benchmarks.harness import Site, serving, wait_for
from evals.conversation import Conversation
from evals.readers import Found, read
from evals.rubric import rubric_adapter
from portal import environment
from portal.accounts.models import Project, User
from portal.api.actions import create_token
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.labelling import create_task
from portal.datasets.actions import add_to_dataset
from portal.imports.actions import cancel_import, create_import
from portal.imports.spool import spool
from portal.modes.queries import ungrouped
from portal.rubrics.actions.versions import create_rubric
from portal.runs.actions import cancel_run, start_run
from portal.transcripts.models import Transcript

TIMES, REVIEWERS = 40, 20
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


def api_paths(project: Project) -> Iterator[str]:
    transcript, run = project.transcripts.last(), project.runs.first()
    yield from (f"transcripts?after={transcript.pk - 100}", f"transcripts/{transcript.pk}")
    yield from ("datasets", "rubrics", "labels?question=tone", "runs", "failures")
    yield from (
        f"runs/{run.pk}/results",
        f"runs/{run.pk}/results?after={run.results.last().pk - 100}",
    )


def report(name: str, times: list[float]) -> None:
    print(
        f"{name:34} median {median(times):5.0f} ms, 95th {quantiles(times, n=20)[-1]:5.0f} ms",
        flush=True,
    )


def time_request(client: httpx.Client, path: str) -> float:
    started = time.perf_counter()
    client.get(path, follow_redirects=True).raise_for_status()
    return 1000 * (time.perf_counter() - started)


def time_key(page: Page, key: str) -> float:
    page.wait_for_timeout(150)
    return page.evaluate(TIME_A_KEY, key)


def measure(site: Site, project: Project) -> None:
    for path in paths(project):
        report(
            f"/{path}",
            [time_request(site.client, f"/p/bench/{path}") for _ in range(TIMES + 4)][4:],
        )
    token = create_token(
        project=project, name="b", is_ingest_only=False, by=User.objects.earliest("pk")
    )
    site.client.headers["Authorization"] = f"Bearer {token}"
    for path in api_paths(project):
        report(f"API {path}", [time_request(site.client, f"/api/v1/{path}") for _ in range(TIMES)])
    with site.window() as page:
        for path, key in (("triage/", "j"), ("triage/", "1"), ("labels/tasks/1/", "1")):
            page.goto(f"/p/bench/{path}")
            report(f"Key {key} on /{path}", [time_key(page, key) for _ in range(TIMES)])


def time_commands(project: Project) -> None:
    chosen = "--project bench --dataset all"
    for command in (
        "labels agreement --project bench --question tone",
        f"export jsonl {chosen}",
        f"backup {environment.data_dir()}/{time.time()}.zip",
    ):
        started = time.perf_counter()
        subprocess.run(
            [sys.executable, "-m", "portal", *command.split()],
            stdout=subprocess.DEVNULL,
            check=True,
        )
        print(
            f"{command.split()[0]:34} {time.perf_counter() - started:.1f} s",
            flush=True,
        )


def crowd(site: Site, project: Project, file: Path) -> None:
    """Each reviewer decides a failure every two seconds, during an import and a run."""
    dataset, version = project.datasets.get(slug="all"), project.rubrics.first().latest
    with file.open("rb") as stream:
        create_import(
            project=project, dataset_name="new", uploads=[spool(project, stream)], by=None
        )
    run = start_run(dataset=dataset, versions=[version], judge=None, by=None)

    def review(number: int) -> list[float]:
        user = User.objects.create(name=f"R{number}", email=f"{time.time()}{number}@example.com")
        project.memberships.create(user=user, roles=["qa"])
        (session := Client()).force_login(user)
        connection.close()
        client = httpx.Client(base_url=site.client.base_url, follow_redirects=True, timeout=60)
        client.cookies["sessionid"], times = session.cookies["sessionid"].value, []
        time.sleep(number / REVIEWERS * 2)
        path = client.get("/p/bench/triage/").url.path
        client.headers.update({"X-CSRFToken": client.cookies["csrftoken"], "HX-Request": "true"})
        for _ in range(15):
            time.sleep(2)
            answer = client.post(
                f"{path}decide/?tab=trial", data={"cause": "tool"}
            ).raise_for_status()
            path = answer.headers["HX-Push-Url"].partition("?")[0]
            times.append(1000 * answer.elapsed.total_seconds())
        return times

    with ThreadPoolExecutor(REVIEWERS) as pool:
        report(
            f"{REVIEWERS} reviewers", list(chain.from_iterable(pool.map(review, range(REVIEWERS))))
        )
    busy = [bool(work.filter(state="running")) for work in (project.imports, project.runs)]
    print("The import and the run were still going:", *busy)
    cancel_run(run=run)
    cancel_import(import_run=project.imports.first())


def second_start() -> None:
    started = time.perf_counter()
    with serving(is_first=False) as site:
        site.client.get("/sign-in/").raise_for_status()
        print(f"A second start: {time.perf_counter() - started:.1f} s to the first page")
        time.sleep(15)
        site.wait_until_idle()
        family = [site.process, *site.process.children(recursive=True)]
        print(f"Idle: {sum(each.memory_full_info().pss for each in family) / 1e6:.0f} MB")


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
        time_commands(project)
        crowd(site, project, options.file)
    second_start()


if __name__ == "__main__":
    main()
