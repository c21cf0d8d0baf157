import csv
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import Conversation, ToolCall, Turn
from evals.exports import FORMATS
from evals.readers import read

TRICKY = ["=1+1", "'=1", "''", " +", "-", "\r\n", 'a"b', '["a"]', "User: Hi", '{"activities": []}']
TEXT = st.sampled_from(TRICKY) | st.text(st.characters(codec="utf-8", exclude_characters="\0"))
CALLS = st.lists(st.builds(ToolCall, name=TEXT, arguments=TEXT, id=TEXT), max_size=2)
TURNS = st.one_of(
    st.builds(Turn, role=st.sampled_from(["user", "system"]), content=TEXT),
    st.builds(Turn, role=st.just("tool"), content=TEXT, tool_call_id=TEXT, name=TEXT),
    st.builds(
        Turn,
        role=st.just("assistant"),
        content=TEXT,
        tool_calls=CALLS,
        retrieval_context=st.lists(TEXT, max_size=2),
        human=st.booleans(),
    ),
)
JSON = st.recursive(st.none() | st.integers() | TEXT, lambda inner: st.lists(inner, max_size=2))
CONVERSATIONS = st.builds(
    Conversation,
    id=st.just("") | TEXT.map(str.strip),
    turns=st.lists(TURNS, max_size=4).map(lambda turns: [*turns, Turn(role="user", content="Hi")]),
    metadata=st.dictionaries(TEXT, JSON, max_size=3),
    date=st.sampled_from([None, datetime(2025, 3, 4, 10, 30, 0, 5, tzinfo=UTC)]),
)
PARCEL = Conversation(
    id="c-1",
    turns=[
        Turn(role="system", content="Be kind."),
        Turn(role="user", content="Where is [DEEPEVAL:IMAGE:parcel.png]?"),
        Turn(role="assistant", tool_calls=[ToolCall(name="track", arguments='{"n": 7}', id="1")]),
        Turn(role="tool", content="Leeds", tool_call_id="1"),
        Turn(role="assistant", content="In Leeds.", retrieval_context=["Parcels pass Leeds."]),
        Turn(role="assistant", content="Sam here.", human=True),
    ],
    metadata={"scenario": "A late parcel", "expected_outcome": "Found", "chatbot_role": "Clerk"},
)


def export(format, conversations):
    return "".join(FORMATS[format].write(conversations))


def imported(text):
    return [found.conversation for found in read([io.BytesIO(text.encode())])]


@pytest.fixture
def goldens(tmp_path, monkeypatch):
    for name in ("TELEMETRY_OPT_OUT", "DISABLE_DOTENV", "DISABLE_LEGACY_KEYFILE"):
        monkeypatch.setenv(f"DEEPEVAL_{name}", "1")
    monkeypatch.chdir(tmp_path)
    from deepeval.dataset import EvaluationDataset

    def load(*conversations):
        (tmp_path / "goldens.json").write_text(export("deepeval", conversations), "utf-8")
        dataset = EvaluationDataset()
        dataset.add_goldens_from_json_file("goldens.json")
        return dataset.goldens

    return load


@pytest.mark.parametrize("format", ["jsonl", "csv"])
@settings(derandomize=True, deadline=None)
@given(st.lists(CONVERSATIONS, min_size=1, max_size=3))
def test_an_export_imports_to_the_same_content(format, conversations):
    again = imported(export(format, conversations))
    assert [c.model_dump() for c in again] == [c.model_dump() for c in conversations]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(CONVERSATIONS)
def test_no_cell_is_a_formula(conversation):
    for row in csv.reader(io.StringIO(export("csv", [conversation]), newline="")):
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


@pytest.mark.parametrize("format", FORMATS)
def test_an_export_starts_before_the_last_conversation_is_fetched(format):
    conversations = iter([PARCEL] * 3)
    assert any("Leeds" in chunk for chunk in FORMATS[format].write(conversations))
    assert len(list(conversations)) == 2


def test_deepeval_loads_a_golden_with_its_tools_folded_into_the_reply(goldens):
    (golden,) = goldens(PARCEL)
    assert (golden.name, golden.scenario, golden.expected_outcome) == (
        "c-1",
        "A late parcel",
        "Found",
    )
    assert golden.additional_metadata == {"chatbot_role": "Clerk", "system_prompt": "Be kind."}
    _, reply, handoff = golden.turns
    (tool,) = reply.tools_called
    assert (reply.content, reply.retrieval_context) == ("In Leeds.", ["Parcels pass Leeds."])
    assert (tool.name, tool.input_parameters, tool.output) == ("track", {"n": 7}, "Leeds")
    assert handoff.metadata == {"human": True}


def test_a_golden_cannot_make_deepeval_open_a_file(goldens):
    (golden,) = goldens(PARCEL)
    assert golden.turns[0].content == "Where is [DEEPEVAL :IMAGE:parcel.png]?"
    assert not golden.multimodal


def test_a_conversation_without_a_scenario_is_still_a_conversational_golden(goldens):
    call = ToolCall(name="track", arguments="not JSON")
    (golden,) = goldens(Conversation(turns=[Turn(role="assistant", tool_calls=[call])]))
    assert golden.turns[0].tools_called[0].input_parameters == {"arguments": "not JSON"}


def test_goldens_import_again_with_the_handoff_marked():
    (again,) = imported(export("deepeval", [PARCEL]))
    assert [turn.content for turn in again.turns[2:]] == ["Leeds", "In Leeds.", "Sam here."]
    assert again.turns[-1].human


def test_no_conversations_make_an_empty_list_of_goldens():
    assert json.loads(export("deepeval", [])) == []
