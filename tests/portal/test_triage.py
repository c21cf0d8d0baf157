import pytest

from portal.rubrics.actions.versions import revise_rubric
from portal.triage.queries import decided_verdicts
from tests.fake_judge import in_turn, raw, verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, run_of, text_of
from tests.support.labels import by_weight, parcels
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


@pytest.fixture
def queue(project, fake, judge):
    ingest(project, *parcels(bad=[1, 2, 3], good=[9]))
    fake.reply = by_weight
    run_of(delivery_rubric(project), judge=judge)
    return list(project.failures.all())


def test_two_people_never_get_the_same_item_or_overwrite_each_other(cast, queue):
    cast.admin.submit("failure", queue[0].pk, assign="", assignee=cast.admin.user.pk)

    given = [each.open("triage").context["failure"] for each in (cast.qa, cast.developer)]
    for person, cause in ((cast.qa, "tool"), (cast.developer, "rubric")):
        person.submit("decide_failure", queue[1].pk, cause=cause, is_first="on")

    queue[1].refresh_from_db()
    assert (given, queue[1].cause) == (queue[1:], "tool")


def test_a_bulk_decision_covers_the_filter_spares_single_ones_and_is_undone_whole(
    cast, project, queue
):
    def causes():
        return list(project.failures.values_list("cause", flat=True))

    cast.developer.submit("decide_failure", queue[0].pk, cause="tool")
    cast.qa.submit("change_failures", query={"rubric": "gone"}, cause="rubric")
    cast.qa.submit("change_failures", query={"rubric": "delivery"}, cause="response")
    assert causes() == ["tool", "response", "response"]

    cast.qa.submit("undo_decision")
    assert causes() == ["tool", "", ""]


def test_the_queue_filters_by_stability_cause_assignee_and_run(cast, project, queue):
    cast.qa.submit("rerun", queue[0].result_id)
    settle()
    cast.qa.submit("change_failures", id=queue[1].pk, cause="tool")
    cast.qa.submit("change_failures", id=queue[2].pk, assignee=cast.qa.user.pk)
    filters = {"stability": "stable", "cause": "tool", "assignee": cast.qa.user.pk}

    found = [list(cast.qa.open("failures", **{k: v}).context["page"]) for k, v in filters.items()]

    assert found == [[each] for each in queue]
    assert list(cast.qa.open("failures", run=queue[0].result.run_id).context["page"]) == queue


def test_a_flag_or_a_spot_check_brings_a_pass_into_the_queue(cast, project, queue):
    passing = project.transcripts.get(source_id="pass-0")

    drawn = cast.qa.submit("spot_check").context["failure"]
    flagged = cast.qa.submit("flag_transcript", passing.pk, turns="1", note="Rude <b>tone</b>")

    assert (drawn.transcript, drawn.lane) == (passing, "spot_check")
    assert [mark.turn for mark in flagged.context["marks"]] == [0]
    assert "Rude &lt;b&gt;tone" in flagged.content.decode()


def test_a_wrong_judge_offers_the_case_as_an_example_until_that_is_undone(cast, queue):
    examples = queue[0].rubric.examples.values_list("expect", "is_proposed")

    cast.qa.submit("overrule_judge", queue[0].pk)
    assert list(examples.all()) == [("pass", True)]

    cast.qa.submit("undo_decision")
    assert not examples.all()


def test_corrected_turns_are_shown_and_reported_and_the_judges_stay_stored(cast, queue):
    page = cast.qa.submit("correct_turns", queue[0].pk, turns="1")

    assert [mark.turn for mark in page.context["marks"]] == [0]
    assert [each.turn for each in page.context["result"].value.evidence] == [1]
    assert (
        "> 1 User: It weighs 1 kg." in cast.qa.open("bug_report", queue[0].pk).context["markdown"]
    )


def test_a_ticket_must_be_a_web_link(cast, project, queue):
    for link in ("https://tickets.example/7", "javascript:alert(1)"):
        cast.qa.submit("failure", queue[0].pk, assign="", ticket=link)

    assert project.failures.first().ticket == "https://tickets.example/7"


def test_what_is_assigned_to_someone_who_has_left_comes_back_to_the_queue(cast, project, queue):
    project.failures.update(assignee=cast.developer.user)
    assert "Nothing waits for you" in text_of(cast.qa.open("triage"))

    project.memberships.filter(user=cast.developer.user).delete()

    assert cast.qa.open("triage").context["failure"] == queue[0]
