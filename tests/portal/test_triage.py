import pytest

from portal.rubrics.actions.versions import revise_rubric
from portal.triage.queries import decided_verdicts
from tests.fake_judge import in_turn, raw, verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, run_of, text_of
from tests.support.services import settle


@pytest.fixture
def rubric(project):
    ingest(project, chat("a", *BAD))
    return delivery_rubric(project)


def judged(rubric, fake, judge, reply):
    fake.reply = lambda prompt: reply
    return run_of(rubric, judge=judge, afresh=True)


def test_the_reason_stands_beside_the_marked_turn_and_links_to_it(cast, rubric, fake, judge):
    judged(
        rubric,
        fake,
        judge,
        verdict(3, "Turns 1 and 2 <b>differ</b>, not turn 9.", [(2, "SET for friday")]),
    )

    page = cast.viewer.open("triage")

    html = page.content.decode()
    assert "<mark>set for Friday</mark>" in html
    assert (
        '<a href="#turn-1">1</a> and <a href="#turn-2">2</a> &lt;b&gt;differ&lt;/b&gt;, not turn 9.'
        in html
    )
    assert "0.30, needs 0.70" in text_of(page)


def test_the_page_says_when_no_quote_could_be_verified(cast, rubric, fake, judge):
    judged(rubric, fake, judge, verdict(3, "It is rude.", [(2, "go away")]))

    assert "No evidence could be verified" in text_of(cast.viewer.open("triage"))


def test_deciding_moves_on_worst_first_and_undo_goes_back(cast, project, fake, judge):
    ingest(project, *(chat(f"s{score}", f"It weighs {score} kg.", "Noted.") for score in (5, 1, 3)))
    fake.reply = lambda prompt: verdict(int(prompt.split("It weighs ")[1][0]))
    run_of(delivery_rubric(project), judge=judge)

    first = cast.qa.open("triage").context["failure"]
    second = cast.qa.submit("decide_failure", first.pk, cause="tool").context["failure"]
    assert [str(each.transcript) for each in (first, second)] == ["s1", "s3"]
    assert cast.qa.open("triage", tab="decided").context["failure"].cause == "tool"

    assert "nothing to undo" in text_of(cast.developer.submit("undo_decision"))
    undone = cast.qa.submit("undo_decision").context["failure"]
    assert (undone, undone.cause, undone.decided_at) == (first, "", None)


def test_failing_again_joins_the_item_and_leaves_it_decided(cast, project, rubric, fake, judge):
    judged(rubric, fake, judge, verdict(3))
    cast.qa.submit("decide_failure", project.failures.get().pk, cause="response")

    again = judged(rubric, fake, judge, verdict(2))

    failure = project.failures.get()
    assert (failure.result.run, failure.cause) == (again, "response")


def test_an_unscored_result_waits_apart_until_a_verdict_comes(project, rubric, fake, judge):
    judged(rubric, fake, judge, raw("junk"))
    assert list(project.failures.values_list("lane", "cause")) == [("unscored", "availability")]

    judged(rubric, fake, judge, verdict(3))
    judged(rubric, fake, judge, raw("junk"))

    assert list(project.failures.values_list("lane", "cause")) == [("trial", "")]


def test_a_draft_never_displaces_what_an_approved_version_found(project, rubric, fake, judge):
    rubric.versions.update(state="approved")
    approved = judged(rubric, fake, judge, verdict(3))
    revise_rubric(
        rubric=rubric,
        definition=rubric.latest.definition.model_copy(update={"threshold": 0.5}),
        by=None,
    )

    judged(rubric, fake, judge, verdict(9))
    judged(rubric, fake, judge, verdict(1))

    failure = project.failures.get()
    assert (failure.lane, failure.result.run) == ("failed", approved)


@pytest.mark.parametrize(
    ("scores", "said"), [((2, 3, 4), "Stable"), ((2, 9, 4), "Moves across the pass mark")]
)
def test_a_rerun_keeps_every_attempt_and_says_whether_they_agree(
    cast, rubric, fake, judge, scores, said
):
    result = judged(rubric, fake, judge, verdict(3)).results.get()
    fake.reply = in_turn(*map(verdict, scores))

    cast.qa.submit("rerun", result.pk)
    settle()

    page = cast.qa.open("triage")
    assert said in text_of(page)
    assert len(page.context["attempts"].results) == 4
    assert page.context["result"] == result


@pytest.mark.parametrize(
    ("cause", "expected"), [("tool", ["fail"]), ("rubric", ["pass"]), ("fixture", [])]
)
def test_a_decision_says_what_the_verdict_should_be(cast, rubric, fake, judge, cause, expected):
    judged(rubric, fake, judge, verdict(3))
    assert decided_verdicts(rubric) == {}

    cast.qa.submit("decide_failure", rubric.failures.get().pk, cause=cause)

    assert list(decided_verdicts(rubric).values()) == expected
