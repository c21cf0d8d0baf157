import gzip
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from evals.readers import AmbiguousError, UnreadableError, read_messages
from tests.evals.readers.reading import (
    HELLO,
    TRACKING,
    as_bytes,
    bot,
    chat,
    conversations,
    lines,
    only,
    outcomes,
    script,
    summary,
    user,
    zipped,
)
from tests.evals.readers.samples import SAMPLES


@pytest.mark.parametrize("pack", [as_bytes, lambda file: gzip.compress(as_bytes(file)), zipped])
@pytest.mark.parametrize("name", SAMPLES)
def test_each_format_is_recognised_by_its_content(name, pack):
    file, turns = SAMPLES[name]
    assert script(only(pack(file))) == turns


@pytest.mark.parametrize(
    "wrap",
    [
        lambda records: {"data": records, "meta": {"page": 1}},
        lambda records: {"conversations": records},
        lambda records: {"page": {"results": records}},
        lambda records: {record["id"]: record["messages"] for record in records},
    ],
)
def test_records_are_found_inside_an_envelope(wrap):
    assert summary(wrap([chat("a"), chat("b")])) == ["a", "b"]


def test_each_line_may_be_a_bare_list_of_messages():
    found = conversations(lines(chat()["messages"], chat()["messages"]))
    assert list(map(script, found)) == [HELLO, HELLO]


def test_the_id_date_and_metadata_are_kept():
    record = {"Conversation ID": 7, "created_at": 1741946400, "bot": "v2", "metadata": {"a": [1]}}
    conversation = only(record | {"Messages": [user("Hi")], "tools": [{"name": "track"}]})
    assert conversation.id == "7"
    assert conversation.date == datetime(2025, 3, 14, 10, tzinfo=UTC)
    assert conversation.metadata == {"bot": "v2", "a": [1]}


def test_the_fields_that_metrics_need_get_their_one_name():
    record = {"Scenario": "Late", "chatbotRole": "Clerk", "expectedOutcome": "Refund"}
    assert only(record | {"turns": [user("Hi")]}).metadata == {
        "scenario": "Late",
        "chatbot_role": "Clerk",
        "expected_outcome": "Refund",
    }


def test_a_single_turn_row_keeps_its_passages_and_references():
    row = "input,actual_output,expected_output,retrieval_context,context\nHi,Hello,Hey,a|b,c|d\n"
    conversation = only(row)
    assert conversation.turns[1].retrieval_context == ("a", "b")
    assert conversation.metadata == {"expected_output": "Hey", "context": ["c", "d"]}


def test_an_empty_message_keeps_its_place_because_labels_count_turns():
    assert script(only({"messages": [user(""), bot("Hello")]})) == ["user: ", "assistant: Hello"]


def test_what_postgresql_cannot_hold_is_cleaned():
    line = '{"messages": [["user", "a\\u0000b \\ud83d"]], "metadata": {"score": NaN}}'
    conversation = only(line)
    assert (conversation.turns[0].content, conversation.metadata) == ("ab \ufffd", {"score": None})


def test_a_promptfoo_test_without_a_reply_is_reported():
    config = "tests:\n- vars: {message: Hi}\n- vars: {message: Hi}\n  providerOutput: Hello\n"
    rejection, found = outcomes(config)
    assert (rejection.position, rejection.cause) == ("item 1", "The test has no recorded reply.")
    assert script(found.conversation) == HELLO


def test_a_cited_reply_stays_whole_and_follows_the_search_that_it_cites():
    blocks = [
        {"type": "server_tool_use", "id": "c1", "name": "track", "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": "c1", "content": "Leeds"},
        {"type": "text", "text": "In "},
        {"type": "text", "text": "Leeds.", "citations": [{"cited_text": "Leeds"}]},
    ]
    assert script(only({"messages": [user("Where?"), bot(blocks)]})) == TRACKING


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("<p>One</p>\n<ul><li>1 &lt; 2</li></ul><style>p {}</style>", "One\n1 < 2"),
        ('See <a class="x" href="https://example.com">this</a>', "See this (https://example.com)"),
        ("<a " * 100_000, ("<a " * 100_000).strip()),
    ],
    ids=["blocks", "link", "unclosed"],
)
def test_html_becomes_the_text_that_it_shows(body, words):
    record = {"conversation_message": {"author": {"type": "user"}, "body": body}}
    assert only(record).turns[0].content == words


def test_an_evalhub_job_is_refused_with_the_reason():
    with pytest.raises(UnreadableError, match="EvalHub job"):
        outcomes({"benchmark_id": "faithfulness", "provider_id": "deepeval"})


def test_zendesk_authors_are_asked_about_when_the_file_does_not_say():
    comments = {"comments": [{"author_id": 1, "body": "Hi"}, {"author_id": 2, "body": "Hello"}]}
    with pytest.raises(AmbiguousError) as asked:
        outcomes(comments)
    assert [question.key for question in asked.value.questions] == ["speaker:1", "speaker:2"]
    assert script(only(comments, speakers={"1": "user", "2": "assistant"})) == HELLO


def test_a_list_of_messages_can_be_read_without_a_file():
    assert [turn.role for turn in read_messages([user("Hi"), bot("Hello")])] == [
        "user",
        "assistant",
    ]


@pytest.mark.parametrize("bad", [{"role": "Ada", "content": "Ada"}, "Ada", {"role": "user"}])
def test_an_error_about_a_list_of_messages_does_not_quote_them(bad):
    with pytest.raises(UnreadableError) as refused:
        read_messages([bad])
    assert "Ada" not in str(refused.value)
    assert refused.value.__context__ is None


def test_importing_the_readers_loads_nothing_heavy():
    code = "import sys, evals.readers, evals.exports; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"deepeval", "django", "numpy", "presidio_analyzer"}.isdisjoint(loaded)
