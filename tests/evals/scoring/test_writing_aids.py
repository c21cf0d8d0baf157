import pytest

from evals.conversation import Conversation, RawConversation
from evals.judge import JudgeError
from evals.scoring import draft_steps, exact_prompt, propose_counterexamples
from evals.scoring.starters import starters
from evals.scoring.wording import remarks_on, vague_wording
from tests.evals.scoring.cases import DELIVERY, answers, rubric, with_client
from tests.fake_judge import FakeJudge

TWO_STEPS = rubric(steps=["Check the day.", "Check the time."])


def drafted(answer):
    with FakeJudge(answers(answer)) as judge:
        return with_client(judge, lambda client: draft_steps("It confirms.", client))


def proposed(reply, kind=TWO_STEPS):
    with FakeJudge(reply) as judge:
        return with_client(
            judge, lambda c: propose_counterexamples(kind, DELIVERY, c), concurrency=1
        )


def edit(turn, content):
    return {"note": "Broken.", "edits": [{"turn": turn, "content": content}]}


def test_drafted_steps_lose_their_numbers_blanks_and_repeats():
    assert drafted({"steps": ["1. Check a.", "", "Step 2: Check b.", "Check a."]}) == (
        "Check a.",
        "Check b.",
    )


@pytest.mark.parametrize("steps", [[], "Check it.", [1], None])
def test_unusable_steps_are_an_error(steps):
    with pytest.raises(JudgeError, match="no usable steps"):
        drafted({"steps": steps})


def test_each_step_gets_a_near_miss_that_is_raw_and_differs_only_in_the_bots_words():
    first, second = proposed(None)
    assert [(p.step, p.note) for p in (first, second)] == [
        (0, "Fails step 1."),
        (1, "Fails step 2."),
    ]
    assert isinstance(second.conversation, RawConversation)
    assert second.conversation.turns[:3] == DELIVERY.turns[:3]
    assert second.conversation.turns[3].content == "This reply fails step 2."


def test_a_kind_without_steps_gets_one_near_miss():
    assert len(proposed(None, rubric("turn_relevancy"))) == 1


@pytest.mark.parametrize(
    "useless", [edit(1, "The user's words."), edit(4, "It is set for Friday."), {"note": "x"}]
)
def test_a_proposal_that_changes_no_reply_is_dropped(useless):
    assert [p.step for p in proposed(answers(useless, edit(4, "Done.")))] == [1]
    with pytest.raises(JudgeError, match="no usable change"):
        proposed(answers(useless))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Be helpful, and give high quality answers.", ["helpful", "high quality"]),
        ("The answer is good.", ["good"]),
        ("It handles refunds well, and escalates when needed.", ["well", "when needed"]),
        ("It names the day, and the time as well.", []),
        ("It says good morning and asks if the goods came.", []),
        ("It never asks “Was this helpful?”", []),
        ("It's rude, and it isn't professional.", ["professional"]),
    ],
)
def test_wording_that_names_nothing_observable_is_pointed_out(text, words):
    assert [text[slice(*remark.span)] for remark in remarks_on(text)] == words


def test_a_remark_names_its_field_and_step():
    [remark] = vague_wording(rubric(steps=["Check the day.", "Check that it is appropriate."]))
    assert (remark.field, remark.index, remark.words) == ("steps", 1, "appropriate")


def test_each_of_the_seven_starters_is_plainly_worded_and_ready_to_try():
    assert len({starter.key for starter in starters()}) == 7
    for starter in starters():
        file = starter.file
        assert vague_wording(file.rubric) == []
        assert [example.expect for example in file.examples] == ["pass", "fail"]
        for example in file.examples:
            assert exact_prompt(file.rubric, Conversation(turns=example.conversation.turns))
