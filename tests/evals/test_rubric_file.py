import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import Conversation, RawConversation, ToolCall, Turn
from evals.rubric import KINDS, GEvalRubric, PhraseRubric, rubric_adapter
from evals.rubric_file import Example, RubricFile, RubricFileError, dump, parse

seeded = settings(derandomize=True, max_examples=100, deadline=None)

DELIVERY = """\
name: Delivery change confirmation     # slug: delivery-change-confirmation
kind: conversational_geval
applies_when: The user asks to change a delivery.    # optional
criteria: The assistant confirms the new day and time window.
steps:
  - Check the day.
  - Check the time.
threshold: 0.7
examples:
  - expect: fail
    note: Drops the time window.
    messages:
      - {role: user, content: "Bring it on Friday after 4 PM instead."}
      - {role: assistant, content: "Done, it will arrive on Friday."}
"""
REQUIRED = {
    "conversational_geval": {"criteria": "x", "bands": [{"low": 0, "high": 10, "means": "Any"}]},
    "topic_adherence": {"topics": ["yes"]},
    "must_say": {"phrases": ["007"], "only_if": {"metadata": {"Bot Version": "2.10", "n": 1}}},
    "must_not_say": {"phrases": ["no"]},
    "asks_again": {"given": ["<ORDER>"], "asks_for": ["order number"]},
    "calls_tool": {"tool": "t", "arguments": {"orderId": "1", "now": True}},
    "tool_order": {"tools": ["a", "b"]},
}


def read(text):
    return parse(text.encode())


def test_a_rubric_is_read_with_its_examples():
    [file] = read(DELIVERY)
    assert file.name == "Delivery change confirmation"
    assert file.rubric.steps == ("Check the day.", "Check the time.")
    [example] = file.examples
    assert (example.expect, example.note) == ("fail", "Drops the time window.")
    assert example.conversation.turns[1].content == "Done, it will arrive on Friday."
    assert "Friday" not in repr(file)


@pytest.mark.parametrize("layout", ["[{}, {}]", "---\n{}\n---\n{}\n---\n", "rubrics: [{}, {}]"])
def test_several_rubrics_may_be_a_list_or_documents(layout):
    files = read(layout.format("{name: A, criteria: x}", "{name: B, criteria: x}"))
    assert [file.name for file in files] == ["A", "B"]


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("threshold: 0.7", "Threshold: 70%"),
        ("threshold: 0.7", "threshold: 0,7"),
        ("threshold: 0.7", "threshold:"),
        ("applies_when", "Applies when"),
        ("conversational_geval", "ConversationalGEval"),
        ("expect: fail", "expect: FAIL"),
        ("steps:\n  - Check the day.\n  - Check", "steps: |\n  Check the day.\n\n  Check"),
        ("\n", "\r\n"),
    ],
)
def test_a_file_as_people_type_it_reads_like_a_clean_one(clean, typed):
    assert read(DELIVERY.replace(clean, typed)) == read(DELIVERY)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_notepad_reads_like_a_clean_one(encoding):
    assert parse(DELIVERY.encode(encoding)) == read(DELIVERY)


def test_words_that_yaml_would_take_for_other_things_stay_as_typed():
    [file] = read("name: 2027\nkind: must say\nphrases: [no, 007, 4:30, 5.50, 2027-01-03]")
    assert file.rubric.phrases == ("no", "007", "4:30", "5.50", "2027-01-03")


PRIVATE = "name: A\ncriteria: é日本\nexamples:\n- expect: pass\n  messages:\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "The file holds no rubrics."),
        ("Delphine", "Line 1, rubric 1: a rubric is made of keys and values"),
        ("criteria: x", "Line 1, rubric 1: name is missing."),
        ("name: A\ncritera: x", "Line 2, rubric 1: this key is not known. Use criteria."),
        ("name: A\nkind: magic", "Line 2, rubric 1: kind must be one of conversational_geval,"),
        ("name: A\ncriteria: x\nthreshold: 7", "Line 3, rubric 1: threshold must be less than or"),
        ("name: A\ncriteria: x\nsteps:\n- a\n- Check: it", "Line 5, rubric 1: steps must be text."),
        ("name: A\nkind: must_say\nphrases: []", "Line 3, rubric 1: phrases cannot be empty."),
        ("name: A\ncriteria: x\nname: B", "Line 3: this key is given twice."),
        ("name: A\ncriteria: x\n---\nname: a\ncriteria: y", "Line 4, rubric 2: an earlier rubric"),
        ('name: "A\\0"\ncriteria: x', "Line 1: text cannot hold a null character"),
        (PRIVATE + "  - {role: user, content: Hi, Delphine}", "Line 6: put quotes around text"),
        (PRIVATE + "  - role: user\n    content: Delphine #12 is late", "Line 7: # starts a"),
        ("\ufeff" + PRIVATE + "  - content: Delphine #12", "Line 6: # starts a comment"),
        (PRIVATE + "  - role: user\n    content: Delphine: hi", "Line 7: this is not valid YAML"),
        (PRIVATE + "  - Delphine", "Line 5, rubric 1: in example 1, the messages cannot be read"),
        (PRIVATE + "  - {}\n  Delphine: x", "Line 7, rubric 1: in example 1, this key is not"),
        (PRIVATE.replace("pass", "Delphine"), "Line 4, rubric 1: in example 1, expect must be"),
        (DELIVERY + "    evidence: [2]", "Line 15, rubric 1: in example 1, evidence names a turn"),
        ("\x00\x01PK", "not plain text"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_without_the_examples_text(text, message):
    with pytest.raises(RubricFileError) as caught:
        read(text)
    assert message in str(caught.value)
    assert "elphine" not in str(caught.value)


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    "text", [BOMB, "&a [*a]", "- " * 200_000, "#" * 20_000_001], ids=["bomb", "loop", "deep", "big"]
)
def test_a_file_past_the_limits_is_refused(text):
    with pytest.raises(RubricFileError, match=r"too much|nested|over 20 MB"):
        read(text)


@seeded
@given(st.integers(0, len(DELIVERY)), st.text("-:[]{}&*!|>'\"#?%@,<=\n\t a1", max_size=6))
def test_a_damaged_file_gives_rubrics_or_a_clear_error(place, damage):
    try:
        outcome = read(DELIVERY[:place] + damage + DELIVERY[place:])[0].name
    except RubricFileError as error:
        outcome = str(error).startswith(("Line ", "The file"))
    assert outcome


def test_every_kind_reads_back_as_it_was_written():
    rubrics = [rubric_adapter.validate_python({"kind": k} | REQUIRED.get(k, {})) for k in KINDS]
    files = [RubricFile(rubric.kind, rubric) for rubric in rubrics]
    assert read(dump(files)) == files


letters = st.characters(codec="utf-8", exclude_characters="\0")
texts = st.text(letters) | st.sampled_from(["no", "~", "1", "1e3", "a #1", " a\n b \n", "<<", "="])
spoken = texts.map("x{}x".format)


@seeded
@given(texts.filter(lambda text: 0 < len(text.strip()) < 200), spoken, texts)
def test_any_text_reads_back_as_it_was_written(phrase, content, value):
    call = ToolCall(id="1", name="t", arguments='{"a": 1}')
    turns = (
        Turn(role="user", content=content),
        Turn(role="assistant", content=content, tool_calls=[call], retrieval_context=[content]),
        Turn(role="assistant", content=content, human=True),
    )
    metadata = {value: value, "numbers": [1, 0.5, True, None]}
    conversation = RawConversation(turns=turns, metadata=metadata)
    example = Example(expect="pass", conversation=conversation, note=value, evidence=(1,))
    file = RubricFile("A", PhraseRubric(kind="must_say", phrases=[phrase]), (example,))
    assert read(dump([file])) == [file]


def test_a_sanitized_example_can_be_written():
    example = Example(
        expect="fail", conversation=Conversation(turns=[Turn(role="user", content="é")])
    )
    assert "content: é" in dump([RubricFile("A", GEvalRubric(criteria="x"), (example,))])
