"""Every page, API route, bulk action and command, on a large project.

Usage: python -m benchmarks.pages FILE [TRANSCRIPTS]
FILE gives the conversations, which repeat until there are enough.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from statistics import median, quantiles

import httpx
from django.db import connection
from django.test import Client
from playwright.sync_api import Page

from benchmarks.harness import ACCOUNT, Site, serving
from benchmarks.large_project import LABELS, LARGE, fill
from portal import environment
from portal.accounts.models import Project, User
from portal.api.actions import create_token
from portal.imports.actions import cancel_import, create_import
from portal.imports.spool import spool
from portal.runs.actions import cancel_run, start_run
from portal.work.worker import REST_SECONDS
from tests.support.addresses import addresses

TIMES, REVIEWERS = 40, 20
PATIENCE = 8000  # Milliseconds for one address. An export is timed only once.
# From a key press to the frame that shows another conversation.
TIME_A_KEY = """key => new Promise(resolve => {
  const title = () => document.querySelector(".reading h2")?.textContent;
  const [started, before] = [performance.now(), title()];
  const look = () => title() === before ? setTimeout(look, 1)
    : requestAnimationFrame(() => resolve(performance.now() - started));
  document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
  look();
})"""


def paths(project: Project, ids: dict[str, object]) -> Iterator[str]:
    by_name = addresses(project, ids)
    by_name["compare_runs"] += f"?with={ids['run']}"
    by_name["export_suite"] += f"?dataset=sample&rubric={LARGE}"
    yield from ("/", "/judges/", "/people/", "/status/", "/audit/", "/api/", "/readyz")
    yield from by_name.values()
    for name in ("transcripts", "run", "failures", "mode"):
        yield f"{by_name[name]}?page=99999"
    for query in ("q=the", "q=restaurant", 'q="thank you"', "q=dentist", "q=zanzibar", "q=qq"):
        yield f"{by_name['transcripts']}?{query}"
    yield f"{by_name['transcripts']}?dataset={LARGE}"


def api_paths(ids: dict[str, object]) -> Iterator[str]:
    transcript, run = ids["transcript"], f"runs/{ids['run']}"
    yield from ("transcripts", f"transcripts?after={transcript - 100}", f"transcripts/{transcript}")
    yield from ("transcripts?q=restaurant", f"imports/{ids['import']}", "datasets", "scripts")
    yield from ("rubrics", f"rubrics/{LARGE}/export", "labels?question=tone", "failures", "runs")
    yield from (
        run,
        f"{run}/verdict",
        f"{run}/results",
        f"{run}/results?after={ids['result'] - 100}",
    )
    yield from (f"{run}/export?format={name}" for name in ("json", "junit", "markdown"))
    yield from (f"datasets/{LARGE}/export", f"datasets/sample/suite?rubric={LARGE}")


def report(name: str, times: list[float]) -> None:
    high = quantiles(times, n=20, method="inclusive")[-1] if times[1:] else times[0]
    print(f"{name[:60]:60} median {median(times):6.0f} ms, 95th {high:6.0f} ms", flush=True)


def time_address(client: httpx.Client, path: str) -> None:
    """The first four tries warm the web server's processes, and count only if they are all."""
    times: list[float] = []
    while len(times) < TIMES + 4 and sum(times) < PATIENCE:
        started = time.perf_counter()
        answer = client.get(path, follow_redirects=True)
        if answer.status_code in (404, 405):  # It only takes forms, or needs work under way.
            return
        answer.raise_for_status()
        times.append(1000 * (time.perf_counter() - started))
    report(path.removeprefix("/p/bench"), times[4:] or times)


def time_key(page: Page, key: str) -> float:
    page.wait_for_timeout(150)
    return page.evaluate(TIME_A_KEY, key)


def time_reading(site: Site, project: Project, ids: dict[str, object]) -> None:
    for path in paths(project, ids):
        time_address(site.client, path)
    token = create_token(project=project, name="b", is_ingest_only=False, by=User.objects.first())
    site.client.headers["Authorization"] = f"Bearer {token}"
    for path in api_paths(ids):
        time_address(site.client, f"/api/v1/{path}")
    queue, task = "triage/?tab=trial", f"labels/tasks/{ids['task']}/"
    with site.window() as page:
        for path, key in ((queue, "j"), (queue, "1"), (task, "1")):
            page.goto(f"/p/bench/{path}")
            report(f"Key {key} on /{path}", [time_key(page, key) for _ in range(TIMES)])


def time_form(site: Site, path: str, **data: object) -> None:
    answer = site.post(f"/p/bench/{path}", **data)
    if answer.is_error:
        answer.raise_for_status()
    report(f"POST /{path}", [1000 * answer.elapsed.total_seconds()])


def time_bulk_actions(site: Site, project: Project) -> None:
    version = project.rubrics.get(slug="small").latest
    time_form(site, "runs/forecast/", dataset=LARGE, versions=version.pk, repeats=1)
    time_form(
        site,
        "rubrics/hedges/calibration/new-task/",
        dataset=project.datasets.get(slug=LARGE).pk,
        size=60,
        labels_per_item=1,
        reviewers=User.objects.first().pk,
    )
    time_form(site, "transcripts/tag/", names="all")
    time_form(site, "transcripts/add-to-dataset/", name="few", size=500, seed=1)
    time_form(site, "transcripts/add-to-dataset/", name="copy", seed=1)
    time_form(site, "triage/spot-check/")
    time_form(site, "triage/all/change/", cause="tool")
    time_form(site, "triage/undo/")
    time_form(site, "transcripts/mark-reviewed/")
    time_form(site, "transcripts/delete/?dataset=few")


def time_commands() -> None:
    folder = Path(tempfile.mkdtemp(dir=environment.data_dir()))
    (folder / "labels.csv").write_text(LABELS)
    (folder / "chat.txt").write_text("User: I am Ana Ruiz.\nAssistant: Hello Ana.")
    (folder / "rubric.yaml").write_text("{name: Rude, kind: must_not_say, phrases: [silly]}")
    large = f"--project bench --dataset {LARGE}"
    for command in (
        "doctor",
        "sanitize chat.txt",
        "ingest chat.txt --project bench --dataset one",
        "rubrics import rubric.yaml --project bench",
        "rubrics export --project bench",
        "scripts export --project bench",
        "labels import labels.csv --project bench",
        "labels agreement --project bench --question tone",
        "evaluate --project bench --dataset one --rubric rude",
        f"evaluate {large} --rubric rude",
        f"export jsonl {large}",
        f"export pytest --project bench --dataset sample --rubric {LARGE} --out suite",
        "backup backup.zip",
    ):
        started = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "portal", *command.split()],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            check=False,
        )
        report(f"{command} ({done.returncode})", [1000 * (time.perf_counter() - started)])


def crowd(site: Site, project: Project, file: Path) -> None:
    """Each reviewer decides a failure every two seconds, during an import and a run."""
    dataset, version = project.datasets.get(slug=LARGE), project.rubrics.get(slug="hedges").latest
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
        path = client.get("/p/bench/triage/?tab=trial").url.path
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


def report_memory(site: Site, when: str) -> None:
    """Pages that several processes share count once."""
    time.sleep(REST_SECONDS + 15)
    sizes = Counter()
    for each in (site.process, *site.process.children(recursive=True)):
        sizes[each.name()] += round(each.memory_full_info().pss / 1e6)
    print(f"Idle {when}: {sizes.total()} MB", dict(sizes))


def second_start() -> None:
    started = time.perf_counter()
    with serving(is_first=False) as site:
        site.client.get("/sign-in/").raise_for_status()
        print(f"A second start: {time.perf_counter() - started:.1f} s to the first page")
        report_memory(site, "after that start")
        site.post("/sign-in/", login=ACCOUNT["email"], password=ACCOUNT["password"])
        time_form(site, "delete/", name="bench")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("size", type=int, nargs="?", default=100_000)
    options = parser.parse_args()
    with serving() as site:
        site.post("/", name="bench")
        ids = fill(project := Project.objects.get(), options.file, options.size)
        print(f"{options.size:,} transcripts, {project.failures.count():,} failures")
        site.wait_until_idle()
        time_reading(site, project, ids)
        crowd(site, project, options.file)
        time_bulk_actions(site, project)
        time_commands()
        report_memory(site, "after all that")
    second_start()


if __name__ == "__main__":
    main()
