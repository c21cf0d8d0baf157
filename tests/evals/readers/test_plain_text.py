import pytest

from evals.readers import AmbiguousError, UnreadableError
from tests.evals.readers.reading import HELLO, conversations, only, outcomes, script


@pytest.mark.parametrize(
    "text",
    [
        "USER: Hi\r\n\r\nBOT: Hello\r\n",
        "\n\nHuman: Hi\n\nAssistant: Hello",
        "**User:** Hi\n\n---\n\n**Assistant**: Hello\n",
        "# A chat\n\n## User\nHi\n\n## Assistant\nHello\n",
        "You said:\nHi\nChatGPT said:\nHello\n",
        "[10:02:11] Customer: Hi\n[10:02:15] Agent (Pip): Hello\n",
        "14/03/2025, 10:02 - User: Hi\n14/03/2025, 10:03 - Bot: Hello\n",
        "User (10:02 AM): Hi\nBot (10:03 AM): Hello\n",
        "Date: Friday\nChannel: web\n\nUser: Hi\nAssistant: Hello\n",
        "用户：Hi\n助手：Hello\n",
        "```text\nUser: Hi\nAssistant: Hello\n```\n",
        "\x1b[32mUser:\x1b[0m Hi\n\x1b[34mAssistant:\x1b[0m Hello\n",
    ],
)
def test_labels_may_be_written_in_many_ways(text):
    assert script(only(text)) == HELLO


@pytest.mark.parametrize(
    "rest",
    [
        "Note: it is heavy.\nelse:",
        "Model: XR-7",
        "```yaml\nuser: root\nmessages:\n```",
        "| Date | Message |\n| Friday | Late |",
        '{"messages": []}',
        "10:00 Breakfast: eggs",
    ],
)
def test_what_only_looks_like_a_label_or_another_format_stays_in_the_reply(rest):
    conversation = only(f"Transcript\nUser: Hi\nAssistant: Hello\n{rest}\nUser: Thanks\n")
    assert script(conversation) == ["user: Hi", f"assistant: Hello\n{rest}", "user: Thanks"]


def test_titles_or_ruled_lines_part_conversations():
    one = "User: Hi\nBot: Hello\n"
    titled = conversations(f"=== Conversation 1 ===\n{one}\n=== Conversation 2 ===\n{one}")
    assert [(c.id, script(c)) for c in titled] == [("1", HELLO), ("2", HELLO)]
    assert list(map(script, conversations(f"{one}\n-----\n\n{one}"))) == [HELLO, HELLO]


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Ada: Hi, you\nPip: Hello, you\n", ["Ada", "Pip"]),
        ("Customer: Hi\nPip: Hello\n", ["Pip"]),
        ("User: Hi\nBot: Hello\nUser: A person, please.\nSam: Sam here.\n", ["Sam"]),
    ],
)
def test_a_name_that_seems_to_speak_is_asked_about(text, names):
    with pytest.raises(AmbiguousError) as asked:
        outcomes(text)
    assert [question.key for question in asked.value.questions] == [f"speaker:{n}" for n in names]


def test_the_answer_may_be_that_a_label_is_no_speaker():
    conversation = only("Bot: Hello\nUser: Hi\nOrder: 7\n", speakers={"Order": "text"})
    assert script(conversation) == ["assistant: Hello", "user: Hi\nOrder: 7"]


def test_prose_without_speakers_is_refused():
    with pytest.raises(UnreadableError, match="do not start with speakers"):
        outcomes("Dear team\nThe parcel came late.\n")
