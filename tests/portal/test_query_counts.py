"""No page and no API route takes more queries for many rows than for few."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.api.actions import create_token
from portal.calibration.actions.labelling import create_task
from portal.rubrics.actions.discussion import start_thread
from portal.rubrics.actions.examples import add_example
from portal.rubrics.actions.versions import request_review
from portal.transcripts.actions import add_comment
from tests.support.addresses import addresses
from tests.support.cast import user_named
from tests.support.furnishing import furnish

API_LISTS = ("transcripts", "datasets", "rubrics", "scripts", "runs", "failures")


def grow(project, words, *services):
    """Add one more of everything to the project, and to its first rubric and transcript."""
    ids = furnish(project, words, *services)
    rubric, by = project.rubrics.earliest("pk"), user_named(f"{words} Colleague")
    project.memberships.create(user=by, roles=["qa"])
    add_comment(transcript=project.transcripts.earliest("pk"), turn=0, text=words, by=by)
    add_example(
        rubric=rubric, transcript=project.transcripts.get(pk=ids["transcript"]), expect="pass"
    )
    start_thread(version=rubric.latest, text=f"@Ada {words}", by=by)
    request_review(version=project.rubrics.get(slug=ids["slug"]).latest)
    if rubric.slug != ids["slug"]:
        sample = {"size": 1, "labels_per_item": 1, "is_random_sample": False}
        dataset = project.datasets.get(name=words)
        create_task(rubric=rubric, dataset=dataset, reviewers=[by], by=by, **sample)
    return ids


def test_each_takes_as_many_queries_after_the_project_has_grown(cast, project, fake, judge, live):
    ids = grow(project, "First", fake, judge, live)
    token = create_token(project=project, name="CI", is_ingest_only=False, by=cast.admin.user)
    paths = [*addresses(project, ids).values(), "/", "/people/", "/audit/", "/judges/"]
    paths += [f"/api/v1/{name}" for name in (*API_LISTS, f"runs/{ids['run']}/results")]

    def queries_of(path):
        for _ in range(2):  # The first visit may record something.
            with CaptureQueriesContext(connection) as queries:
                cast.operator.get(path, follow=True, headers={"Authorization": f"Bearer {token}"})
        return len(queries)

    grow(project, "Second", fake, judge, live)
    few = {path: queries_of(path) for path in paths}
    grow(project, "Third", fake, judge, live)
    many = {path: queries_of(path) for path in paths}

    assert {path: (few[path], many[path]) for path in paths if many[path] > few[path]} == {}
