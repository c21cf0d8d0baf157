import json

import pytest

from evals.conversation import RawConversation, ToolCall, Turn

EMAIL = "zoe.k@example.org"


@pytest.fixture
def clean_json(clean):
    return lambda value: json.loads(clean(f"T: {json.dumps(value)}")[0])


def test_every_string_of_a_conversation_is_covered(outcome):
    call = ToolCall(name=f"mail_{EMAIL}", arguments=json.dumps({EMAIL: [EMAIL]}), id=EMAIL)
    raw = RawConversation(
        id=f"chat:{EMAIL}",
        turns=[
            Turn(role="system", content=f"The customer is {EMAIL}."),
            Turn(role="user", content="https://example.com/?to=zoe.k%40example.org", name=EMAIL),
            Turn(role="assistant", tool_calls=[call], retrieval_context=[f"Write to {EMAIL}."]),
            Turn(role="tool", content=json.dumps(json.dumps({"a": EMAIL})), tool_call_id=EMAIL),
        ],
        metadata={EMAIL: {"deep": [EMAIL]}},
    )
    conversation = outcome(raw).conversation
    assert "zoe" not in conversation.model_dump_json()
    assert conversation.turns[2].tool_calls[0].id == conversation.turns[3].tool_call_id


def test_a_record_loses_its_personal_values_and_keeps_its_facts(clean_json):
    facts = {"flight_number": "HAT136", "origin": "MIA", "date": "2024-05-20", "price": 1936}
    facts |= {"item_id": "8098621301", "created": 1715000000, "destination_city": "Charlotte"}
    personal = {
        "userId": "mia_li_3668",
        "passengers": [
            {"first_name": "Mia", "last_name": "Li", "dob": "1990-04-05"},
            {"first_name": "Hope", "last_name": "Li"},
        ],
        "reservations": ["NO6JO3"],
        "phone": 4155550136,
        "payments": {"gift_card_4421486": {"last_four": "7447"}},
        "fields": [{"name": "pin", "value": "0042"}],
    }
    assert clean_json(facts | personal) == facts | {
        "userId": "<USERNAME_1>",
        "passengers": [
            {"first_name": "<PERSON_1>", "last_name": "<PERSON_1>", "dob": "<BIRTH_DATE_1>"},
            {"first_name": "<PERSON_2>", "last_name": "<PERSON_2>"},
        ],
        "reservations": ["<ORDER_1>"],
        "phone": "<PHONE_1>",
        "payments": {"gift_card_<ID_1>": {"last_four": "<CARD_1>"}},
        "fields": [{"name": "pin", "value": "<SECRET_1>"}],
    }


def test_a_name_key_is_a_persons_only_beside_personal_keys(clean_json):
    assert clean_json([{"name": "Desk Lamp"}, {"name": "river stone", "email": EMAIL}]) == [
        {"name": "Desk Lamp"},
        {"name": "<PERSON_1>", "email": "<EMAIL_1>"},
    ]


def test_json_keeps_its_layout_where_nothing_is_replaced(clean):
    layout = '{ "total":1.50,\n  "to" : "%s", "note":"caf\\u00e9" }'
    assert clean("T: " + layout % EMAIL) == [layout % "<EMAIL_1>"]


def test_json_that_was_cut_short_is_read_as_text(clean):
    assert clean('T: {"password": "hunter2", "customer_name": "Idris Bel') == [
        '{"password": "<SECRET_1>", "customer_name": "<PERSON_1>'
    ]


def test_two_metadata_keys_that_become_one_placeholder_keep_both_values(outcome, chat):
    metadata = outcome(chat("hi", metadata={EMAIL: 1, EMAIL.upper(): 2})).conversation.metadata
    assert sorted(metadata.values()) == [1, 2]


def test_a_speakers_name_goes_and_a_tools_name_stays(outcome):
    turns = [Turn(role="user", name="River Stone"), Turn(role="tool", name="get_user_details")]
    cleaned = outcome(RawConversation(turns=turns)).conversation.turns
    assert [turn.name for turn in cleaned] == ["<PERSON_1>", "get_user_details"]


@pytest.mark.parametrize(
    "source_id",
    ["abcd-3592", "215467890123456", "7c9e6679-7425-40de-944b-e07fc1f90ae7", "conv_8Hq2LmZx91"],
)
def test_the_sources_id_is_kept(outcome, chat, source_id):
    assert outcome(chat(f"about {source_id}", id=source_id)).conversation.id == source_id


@pytest.mark.parametrize(
    "source_id", [EMAIL, "whatsapp:+447700900461", "sms-4155550136", "sk_live_FAKE0000fake"]
)
def test_an_id_with_contact_details_or_a_secret_is_dropped(outcome, chat, source_id):
    assert outcome(chat("call 415-555-0136", id=source_id)).conversation.id == ""


def test_the_output_holds_nothing_that_postgresql_refuses(outcome, chat):
    raw = chat("a\x00b\ud800c", 'T: {"k\\u0000": "v\\udc00"}', metadata={"m\x00": "\ud800n"})
    conversation = outcome(raw).conversation
    assert [turn.content for turn in conversation.turns] == ["abc", '{"k": "v"}']
    assert conversation.metadata == {"m": "n"}
