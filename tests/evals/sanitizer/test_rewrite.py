from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import Conversation, Turn
from evals.result import Evidence
from evals.sanitizer.placeholders import Kind
from evals.sanitizer.policy import Remembered, fingerprint
from evals.sanitizer.rewrite import carry_over, realign, remove_values


def stored(*texts):
    return Conversation(turns=[Turn(role="user", content=text) for text in texts])


def remembering(*values):
    return Remembered(key=b"k", digests={fingerprint(each, b"k"): Kind.PERSON for each in values})


def quote(conversation, evidence):
    return conversation.turns[0].content[slice(*evidence.span)]


def test_a_value_goes_in_every_spelling_with_the_next_free_number():
    before = stored("<PERSON_1> met Zoë Quill", '{"by": "ZOE-QUILL"}', "Zoequilling stays")
    assert remove_values(before, remembering("zoe quill")) == stored(
        "<PERSON_1> met <PERSON_2>", '{"by": "<PERSON_2>"}', "Zoequilling stays"
    )


def test_a_reason_loses_what_its_transcript_lost():
    before = stored("Tell Zoe Quill on Friday")
    after = remove_values(before, remembering("Zoe Quill"))
    assert carry_over(before, after, ["It forgot Quill and Friday."]) == [
        "It forgot <PERSON_1> and Friday."
    ]


def test_evidence_that_cut_into_a_value_takes_in_its_placeholder():
    before = stored("Tell Zoe Quill on Friday")
    after = remove_values(before, remembering("Zoe Quill"))
    moved = realign(Evidence(turn=0, span=(9, 17)), before.turns, after.turns)
    assert quote(after, moved) == "<PERSON_1> on"


WORDS = st.lists(st.sampled_from(["Zoe Quill", "Ng", "on", "and", "<ORDER_1>", "-"]), max_size=6)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(WORDS, WORDS)
def test_evidence_stays_on_its_words(left, right):
    before = stored(" ".join([*left, "Friday", *right]))
    after = remove_values(before, remembering("Zoe Quill", "Ng"))
    start = before.turns[0].content.index("Friday")
    moved = realign(Evidence(turn=0, span=(start, start + 6)), before.turns, after.turns)
    assert quote(after, moved) == "Friday"
