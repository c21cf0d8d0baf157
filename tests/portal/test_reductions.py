import pytest

from portal.datasets.queries import members
from portal.reductions.models import MAX_CALLS, Reduction
from portal.runs.models import Result
from portal.triage.queries import decided_verdicts
from tests.fake_judge import verdict
from tests.support.cast import delivery_rubric, ingest, run_of, text_of
from tests.support.defect import DEFECT, forgets_the_door, long_chat
from tests.support.services import settle


@pytest.fixture
def failure(project, fake, judge):
    ingest(project, long_chat())
    fake.reply = forgets_the_door
    run_of(delivery_rubric(project), judge=judge)
    fake.requests.clear()
    return project.failures.get()


def reduced(person, failure):
    person.submit("reduce_failure", failure.pk)
    settle()
    return Reduction.objects.get()


def test_an_accepted_cut_joins_the_regression_set_and_the_original_stays(
    cast, project, failure, fake, judge
):
    reduction = reduced(cast.qa, failure)
    assert reduction.calls == len(fake.requests) <= 30
    assert not project.datasets.filter(slug="regression-set").exists()

    cast.qa.submit("reduce_failure", failure.pk, accept=reduction.pk)

    case = members(project.datasets.get(slug="regression-set")).get()
    assert [turn.content for turn in case.turns] == DEFECT
    assert members(project.datasets.get(slug="chats")).get() == case.parent == failure.transcript
    assert decided_verdicts(failure.rubric) == {case.pk: "fail"}
    run_of(failure.rubric, judge=judge, dataset="regression-set")
    assert project.failures.get() == failure


def test_a_failure_that_does_not_come_again_offers_no_cut(cast, failure, fake):
    fake.reply = lambda prompt: verdict(9)

    reduction = reduced(cast.qa, failure)

    assert reduction.kept is None
    assert "no cut here" in text_of(
        cast.qa.submit("reduce_failure", failure.pk, accept=reduction.pk)
    )


def test_a_failure_without_evidence_is_reduced_once_someone_marks_its_turns(cast, failure):
    Result.objects.update(details=failure.result.details | {"evidence": []})

    refused = cast.qa.submit("reduce_failure", failure.pk)

    assert cast.qa.url("correct_turns", failure.pk) in refused.content.decode()
    assert not failure.reductions.exists()

    cast.qa.submit("correct_turns", failure.pk, turns="2")
    cast.qa.submit("reduce_failure", failure.pk)

    assert failure.reductions.exists()


def test_the_calls_are_capped(cast, failure, fake):
    def needs_it_all(prompt):
        return forgets_the_door(prompt) if prompt.count("What about") == 18 else verdict(9)

    fake.reply = needs_it_all

    reduction = reduced(cast.qa, failure)

    assert (len(fake.requests), reduction.state) == (MAX_CALLS, "stopped")
    assert "a shorter cut may exist" in text_of(cast.qa.open("reduction", failure.pk))
