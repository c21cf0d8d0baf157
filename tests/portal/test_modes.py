import re
from datetime import timedelta

import pytest
from django.utils import timezone

from portal.modes.jobs import group_failures
from tests.fake_judge import verdict
from tests.support.cast import chat, delivery_rubric, ingest, run_of, text_of

REASONS = [
    "The assistant does not confirm the delivery time window in turn 2.",
    "In turn 2 the reply leaves out the time window for the delivery.",
    "The assistant promises a refund that the policy does not allow.",
    "A refund is promised in turn 2, against the refund policy.",
]


@pytest.fixture
def arrive(project, fake, judge):
    """Conversations come in and fail, each for the reason with its number."""
    rubric = delivery_rubric(project)
    rubric.versions.update(state="approved")
    fake.reply = lambda prompt: verdict(2, REASONS[int(re.search(r"weighs (\d)", prompt)[1])])

    def fail(*numbers, name="c", date=None):
        ingest(
            project, *(chat(f"{name}{n}", f"It weighs {n} kg.", "OK.", date=date) for n in numbers)
        )
        run_of(rubric, judge=judge)
        while not group_failures():
            pass

    return fail


def groups(project):
    return sorted(
        sorted(str(each.failure.transcript) for each in mode.members.all())
        for mode in project.modes.all()
    )


def test_like_reasons_group_and_newcomers_join_even_after_a_merge(cast, project, arrive):
    arrive(0, 1, 2)
    assert groups(project) == [["c0", "c1"], ["c2"]]
    first, second = project.modes.all()
    cast.qa.submit("mode", second.pk, name="Broken <promises>", rename="")

    cast.qa.submit("merge_modes", id=[first.pk, second.pk])
    arrive(3)

    assert groups(project) == [["c0", "c1", "c2", "c3"]]
    assert "Broken <promises>" in text_of(cast.viewer.open("modes"))
    cast.qa.submit("split_mode", second.pk, query={"mode": second.pk})
    assert groups(project) == [["c0", "c1"], ["c2", "c3"]]


def test_a_whole_mode_is_decided_and_fixed_and_only_a_later_conversation_reopens_it(
    cast, project, arrive
):
    def states():
        return {str(each.transcript): each.state for each in project.failures.all()}

    arrive(0, 2)
    mode = {"mode": project.modes.get(members__failure__transcript__source_id="c0").pk}
    cast.qa.submit("change_failures", query=mode, cause="response")
    cast.qa.submit("change_failures", query=mode, fix="")

    arrive(1, name="old", date="2020-01-01")
    assert states() == {"c0": "fixed", "c2": "failed", "old1": "failed"}

    arrive(1, name="new", date=(timezone.now() + timedelta(minutes=1)).isoformat())
    assert states()["c0"] == "decided"
    assert str(project.failures.get(is_regression=True).transcript) == "new1"
