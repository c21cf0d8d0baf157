import io
from datetime import UTC, datetime

import openpyxl
import pytest

from evals.readers import AmbiguousError, Choices, UnreadableError
from tests.evals.readers.reading import (
    HELLO,
    chat,
    conversations,
    lines,
    only,
    outcomes,
    script,
    summary,
    workbook,
    zipped,
)

CLEAN = "conversation_id,role,content\na,user,Hi\na,assistant,Hello\n"
NAMED = "chat_id,from,text\n1,Ada,Hi\n1,Pip,Hello\n1,Desk,Closed\n"
MARCH_14 = datetime(2025, 3, 14, 10, 30, tzinfo=UTC)


def asked(*files, **choices):
    with pytest.raises(AmbiguousError) as raised:
        outcomes(*files, **choices)
    return raised.value


def keys(error):
    return [question.key for question in error.questions]


def dated(*dates):
    return "question,answer,date\n" + "".join(f'Hi,Hello,"{date}"\n' for date in dates)


@pytest.mark.parametrize(
    "table",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n\r\n"),
        "\ufeffsep=;\n" + CLEAN.replace(",", ";"),
        "Support chats, March\n,,\n" + CLEAN + "Total,,\n",
        f"```csv\n{CLEAN}```\n",
        "Conversation ID,ROLE,Content\na,User ,Hi \na,ASSISTANT,Hello\n",
        "chat_id,role,text\na,user,Hi\nchat_id,role,text\na,assistant,Hello\n",
        "conversation_id,role,content\na,user,Hi\n,assistant,Hello\n",
        "| chat_id | role | text |\n|---|---|---|\n| a | user | Hi |\n| a | bot | Hello |",
        "id,author,kind,text\na,Ada,customer,Hi\na,Pip,bot,Hello\n",
        "chat_id,turn,role,text\na,2,bot,Hello\na,1,user,Hi\n",
        "chat_id,sent_at,role,text\na,2025-03-14 10:01,bot,Hello\na,2025-03-14 9:59,user,Hi\n",
        "session,user,message,response\na,Ada,Hi,Hello\n",
        'id,turns,transcript\na,2,"User: Hi\nBot: Hello"\n',
        'id,customer,agent,transcript\na,Ada,Pip,"Customer: Hi\nAgent: Hello"\n',
        "id,messages\na,\"[{'role': 'user', 'content': 'Hi'}, {'role': 'ai', 'text': 'Hello'}]\"",
        lines(*({"chat_id": "a"} | message for message in chat()["messages"])),
        workbook([["Notes"], ["March"]], [["Chats"], [], *(r.split(",") for r in CLEAN.split())]),
    ],
    ids=lambda table: "",
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(table):
    conversation = only(table)
    assert (conversation.id, script(conversation)) == ("a", HELLO)


def test_a_workbook_gives_its_numbers_and_dates_as_they_are_shown():
    rows = [
        ["ticket", "question", "answer", "date"],
        [7, "How many?", 12, MARCH_14.replace(tzinfo=None)],
    ]
    conversation = only(zipped(workbook(rows)))
    assert (conversation.id, conversation.date) == ("7", MARCH_14)
    assert conversation.turns[1].content == "12"


def test_a_sheet_that_would_fill_the_memory_is_refused():
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = "x"
    book.save(out := io.BytesIO())
    with pytest.raises(UnreadableError, match="30,000,000 cells"):
        outcomes(out.getvalue())


def test_only_values_that_hold_for_the_whole_conversation_are_metadata():
    table = "chat_id,role,text,outcome,ms\n1,user,Hi,solved,5\n1,bot,Hello,Solved.,9\n"
    assert only(table).metadata == {"outcome": "solved"}


def test_a_stray_quotation_mark_stays_in_its_line():
    table = 'role\ttext\nuser\t"Hi\nbot\t"Hello" to you\n'
    assert script(only(table)) == ['user: "Hi', 'assistant: "Hello" to you']


@pytest.mark.parametrize("bad", ["b,,Who said this?", "b,bot,One, two"])
def test_a_bad_row_rejects_its_conversation_so_that_none_has_a_hole(bad):
    assert summary(f"{CLEAN}b,user,Hi\n{bad}\nc,user,Hi\n") == ["a", "rejected row 5", "c"]


def test_an_agent_is_human_in_a_file_that_also_has_a_bot():
    alone = "chat_id,role,text\n1,customer,Hi\n1,agent,Hello\n"
    assert script(only(alone)) == HELLO
    assert script(conversations(alone + "2,bot,Hello\n")[0]) == ["user: Hi", "human: Hello"]


def test_short_ids_belong_to_their_file_and_random_ones_join_across_files():
    header, hi = "chat_id,timestamp,role,text\n", "ID,2025-03-14 10:00,user,Hi\n"
    files = header + hi, header + hi + "ID,2025-03-14 10:01,bot,Hello\n"
    assert summary(*files) == ["ID", "ID"]
    assert script(only(*(file.replace("ID", "9f3b2c1d" * 4) for file in files))) == HELLO


def test_exchanges_without_an_id_stand_alone_and_do_not_split_the_others():
    table = "session,question,answer\n" + "a,Hi,Hello\n,Hi,Hello\n" * 100
    assert sorted(summary(table)) == [""] * 100 + ["a"]


def test_numbering_that_starts_again_starts_another_conversation():
    table = "turn,role,text\n" + "1,user,Hi\n2,bot,Hello\n" * 2
    assert list(map(script, conversations(table))) == [HELLO, HELLO]


def test_unknown_speakers_are_asked_about_at_once_however_late_they_come():
    error = asked(CLEAN + "a,user,Hi\n" * 500 + "b,Ada,Hi\nb,Pip,Hello\n")
    assert keys(error) == ["speaker:Ada", "speaker:Pip"]
    assert "--speaker Ada=ROLE" in error.hint
    assert ("Ada", "Hi", "") in error.preview
    assert "Ada" not in str(error)


def test_the_answers_give_each_speaker_a_role():
    answers = {"speaker:Ada": "user", "speaker:pip": "human", "speaker:Desk": "skip"}
    conversation = only(NAMED, **Choices().answer(answers).model_dump())
    assert script(conversation) == ["user: Hi", "human: Hello"]


def test_human_beside_customer_is_asked_about():
    assert keys(asked("role,text\ncustomer,Hi\nbot,Hello\nhuman,Sam here.\n")) == ["speaker:human"]


@pytest.mark.parametrize("choices", [{"speakers": {"Ada": "boss"}}, {"columns": {"who": "from"}}])
def test_an_answer_that_is_not_an_option_is_refused(choices):
    with pytest.raises(UnreadableError, match="must be one of"):
        outcomes(NAMED, **choices)


@pytest.mark.parametrize(
    ("table", "columns"),
    [
        ("Chat,Wer,Was\n1,user,Hi\n1,bot,Hello\n", {"content": "Was"}),
        ("Frage;Antwort\nHi;Hello\n", {"user": "Frage", "assistant": "antwort"}),
        ("role,text,body\nuser,Hi,x\nbot,Hello,y\n", {"content": "text"}),
        ("question,answer,response\nHi,Hey,Hello\n", {"assistant": "response"}),
        ("ref,role,text\n7,user,Hi\n7,bot,Hello\n", {"id": "ref"}),
        ("team,role,text\n7,user,Hi\n7,bot,Hello\n", {"id": ""}),
        ("7,user,Hi\n7,bot,Hello\n", {"id": "column 1", "content": "column 3"}),
    ],
)
def test_unclear_columns_are_asked_about_and_the_answers_settle_them(table, columns):
    error = asked(table)
    assert {f"column:{field}" for field in columns} <= set(keys(error))
    assert "Hello" in error.preview[-1]
    assert script(only(table, columns=columns)) == HELLO


def test_an_unclear_table_beside_a_readable_file_is_rejected():
    assert summary("rater,score\nr1,3\n", chat()) == ["rejected file 1, row 2", "a"]


@pytest.mark.parametrize(
    "date",
    [
        *("2025-03-14T11:30:00+01:00", "2025/03/14 10:30", "14/03/2025 10:30", "3/14/25 10:30 AM"),
        *("14.03.2025 10:30", "March 14, 2025 6:30 AM EDT", "1741948200", "1741948200000"),
        *("45730.4375", "20250314103000", "Fri, 14 Mar 2025 10:30:00 GMT"),
    ],
)
def test_a_date_may_be_spelled_in_many_ways(date):
    assert only(dated(date)).date == MARCH_14


def test_a_date_that_cannot_be_read_is_kept_as_written():
    conversation = only(dated("last week"))
    assert (conversation.date, conversation.metadata) == (None, {"date_as_written": "last week"})


def test_one_clear_date_settles_the_order_for_its_file():
    assert conversations(dated(*["03/04/2025"] * 100, "13/04/2025"))[0].date.month == 4


def test_dates_that_read_both_ways_are_asked_about():
    table = dated(*["01/01/2025"] * 100, "03/04/2025")
    assert "--day-first or --month-first" in asked(table).hint
    assert conversations(table, day_first=True)[-1].date.month == 4
    assert conversations(table, day_first=False)[-1].date.month == 3
