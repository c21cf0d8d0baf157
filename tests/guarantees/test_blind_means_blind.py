"""Promise 5."""

import re

import pytest
from django.urls import reverse

from portal.calibration.models import Label, Sighting
from tests.fake_judge import verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, project_routes, run_of
from tests.support.labels import calibrated, label_next, task_for

REASON, NOTE = "Zebra said the judge", "Walrus said the peer"


@pytest.fixture
def task(cast, project, fake, judge):
    ingest(project, chat("a", *BAD, score="metadata can hold a verdict too"))
    return task_for(delivery_rubric(project), cast.qa, cast.developer)


def give_verdicts(cast, task, fake, judge):
    """A judge passes it and then fails it, and a peer passes it."""
    rubric = task.question.rubric
    label_next(cast.developer, task, "pass", note=NOTE, turns="1")
    for score in (9, 2):
        fake.reply = lambda prompt, score=score: verdict(score, REASON, [(2, "set for Friday")])
        run_of(rubric, judge=judge, afresh=True)
    return calibrated(rubric, judge)


def test_the_labelling_page_is_the_same_whatever_others_have_said(cast, task, fake, judge):
    def page():
        return re.sub(r'value="\w{64}"', "", cast.qa.open("label", task.pk).content.decode())

    before = page()
    give_verdicts(cast, task, fake, judge)

    assert page() == before
    assert "metadata can hold" not in before
    label_next(cast.qa, task, "fail")
    assert Label.objects.get(user=cast.qa.user).is_blind


def test_every_page_or_export_that_tells_a_verdict_records_it(cast, project, task, fake, judge):
    calibration = give_verdicts(cast, task, fake, judge)
    first, second, _ = project.runs.order_by("pk")
    rows = [first, second, calibration, task, task.question, *second.results.all()]
    numbers = {row.pk for row in (*rows, project.transcripts.get(), project.failures.get())}
    telling = set()

    for route, arguments in project_routes():
        for pk in numbers if "pk" in arguments else [0]:
            given = {
                "project": "shop",
                "slug": "delivery",
                "number": 1,
                "extension": "csv",
                "pk": pk,
            }
            url = reverse(route.name, kwargs={each: given.get(each, "x") for each in arguments})
            Sighting.objects.all().delete()
            page = cast.qa.get(url, {"with": first.pk}, follow=True).getvalue().decode()
            if REASON in page or NOTE in page:
                telling.add(route.name)
                assert Sighting.objects.filter(user=cast.qa.user).exists(), route.name

    assert telling >= {"run", "result", "failure", "compare_runs", "export_run", "labelled_case"}


@pytest.mark.parametrize("page", ["transcript", "failures", "disputes"])
def test_a_label_after_seeing_a_verdict_is_marked(cast, project, task, fake, judge, page):
    give_verdicts(cast, task, fake, judge)
    pk = project.transcripts.get().pk
    if page == "disputes":
        cast.qa.open("labelled_case", "delivery", pk)
    else:
        cast.qa.open(page, *[pk] * (page == "transcript"))

    label_next(cast.qa, task, "fail")

    assert dict(Label.objects.values_list("user", "is_blind")) == {
        cast.developer.user.pk: True,
        cast.qa.user.pk: False,
    }
