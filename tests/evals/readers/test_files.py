import gzip
import io
import json
import tracemalloc
from itertools import islice

import pytest

from evals.readers import AmbiguousError, UnreadableError, limits, read
from evals.readers.syntax import json_stream
from tests.evals.readers.reading import chat, lines, outcomes, summary, user, zipped

A, B = json.dumps(chat("a")), json.dumps(chat("b"))
LONG = "word " * 2000


def refusal(*files):
    with pytest.raises(UnreadableError) as refused:
        outcomes(*files)
    return str(refused.value)


@pytest.mark.parametrize(
    "bad",
    [
        '{"messages": [{"role": "user", "content": "Ada',
        '{"messages": [',
        "Ada Quill",
        "[1, 2",
        "null",
        '{"name": "Ada", "city": "Leeds"}',
        '{"messages": "Ada"}',
        '{"messages": []}',
        '{"messages": [{"content": "Ada"}]}',
        '{"messages": [{"role": "Ada", "content": "Ada"}]}',
        '{"messages": [{"role": "system", "content": "Ada"}]}',
        b'{"messages": [{"role": "user", "content": "Ada \xe9"}]}',
        '{"messages": ' + "[" * 5000,
        chat() | {"metadata": {"Ada": json.loads("[" * 101 + "]" * 101)}},
        {"messages": [user("Ada")] * (limits.MAX_TURNS + 1)},
        {"messages": [user("Ada " * (limits.MAX_TURN_CHARACTERS // 4 + 1))]},
    ],
    ids=lambda bad: "",
)
def test_a_bad_line_is_reported_by_position_and_never_by_content(bad):
    file = lines(A, bad, B)
    assert summary(file) == ["a", "rejected line 2", "b"]
    assert "Ada" not in outcomes(file)[1].cause


@pytest.mark.parametrize("bad", ["Ada Quill", '{"id": ', "[broken", "[1, 2]", '{"a": 1}', "{oops}"])
def test_a_bad_first_line_does_not_hide_the_format(bad):
    found = summary(lines(bad, A, B))
    assert found[-2:] == ["a", "b"]
    assert len(found) == 3


@pytest.mark.parametrize(
    "array",
    [
        f'[{A}, {{"id": oops, "x": ["]"]}}, {B}]',
        f'[\n  {A},\n  {{"id": "cut,\n  {B}\n]',
        json.dumps([chat("a"), chat("?"), chat("b")], indent=2).replace('"?"', "?"),
    ],
)
def test_a_bad_item_does_not_sink_an_array(array):
    assert summary(array) == ["a", "rejected item 2", "b"]


@pytest.mark.parametrize("end", ["", ', {"id": "b", "mess'])
def test_an_array_that_is_cut_short_says_so(end):
    found, rejection = outcomes(f"[{A}{end}")
    assert found.conversation.id == "a"
    assert "cut short" in rejection.cause


def test_a_speaker_who_recurs_in_whole_conversations_is_asked_about():
    odd = {"messages": [{"role": "Pip", "content": "Hi"}]}
    with pytest.raises(AmbiguousError):
        outcomes(lines(A, odd, odd, odd))


def test_one_unreadable_file_does_not_sink_the_rest():
    archive = zipped(("__MACOSX/._a", "x"), ("folder/", ""), b"\x89PNG" + bytes(50), B)
    assert summary(lines(A, "x"), b"", archive) == [
        *("a", "rejected file 1, line 2", "rejected file 2", "rejected file 3, member 1", "b")
    ]


def test_what_came_before_the_damage_to_an_archive_is_kept():
    packed = gzip.compress(lines(*(chat(str(n), LONG) for n in range(100))))
    *found, rejection = outcomes(packed[:-20])
    assert len(found) > 50
    assert "damaged or cut short" in rejection.cause


@pytest.mark.parametrize(
    ("file", "reason"),
    [
        (b" \n", "It is empty"),
        (b"[]", "holds no messages"),
        (
            b'{"name": "site", "version": "1", "scripts": {}}',
            "not a conversation in a known format",
        ),
        (b"prompts: [a]\nproviders: [b]\ntests: file://tests.csv", "without tests of its own"),
        (b"role,content\n", "a header and no rows"),
        (A.encode("utf-16"), "Save the file as UTF-8"),
        (b"%PDF-1.7\n", "not UTF-8 text, a gzip"),
        (b"PK\x03\x04 and no more", "damaged"),
        (zipped(), "archive is empty"),
        (zipped(zipped(zipped(zipped(A)))), "nested more than 3 deep"),
        (gzip.compress(b" " * 50 * limits.MB), "900 times its size"),
        (b"tests:\n- vars: {a: 1\n", "not valid YAML at line 3"),
        (b"tests:\n- " + b"[" * 200 + b"]" * 200, "more than 100 levels"),
        (
            "tests:\n- &a0 [word]\n" + "".join(f"- &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40)),
            "Each alias counts as a copy",
        ),
        ("role,text\n" + "".join(f"Name{n},Hi\n" for n in range(60)), "More than 50 speakers"),
    ],
    ids=lambda value: "",
)
def test_a_file_without_conversations_is_refused_with_the_reason(file, reason):
    assert reason in refusal(file)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "large").open("w+b") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
        with pytest.raises(UnreadableError, match="larger than 2,000 MB"):
            next(read([file]))


def test_a_record_past_the_size_limit_is_passed_over(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", limits.MB)
    assert summary(lines(A, chat("x", LONG * 200), B)) == ["a", "rejected line 2", "b"]


def test_a_large_file_of_the_wrong_kind_is_given_up_early():
    file = io.BytesIO(b'{"level": "info"}\n' * 1_000_000)
    with pytest.raises(UnreadableError):
        next(read([file]))
    assert file.tell() < limits.MB


def session(number):
    return {"id": number, "sessionId": number // 2 + 1, "input": LONG, "output": "Hello"}


LARGE = {
    "lines": lambda: lines(*(chat(n, LONG) for n in range(2000))),
    "array": lambda: json.dumps([chat(n, LONG) for n in range(2000)]).encode(),
    "envelope": lambda: json.dumps({"n": 1, "data": [chat(1, LONG)] * 2000, "m": {}}).encode(),
    "traces": lambda: lines(*map(session, range(4000))),
    "rows": lambda: lines("chat_id,role,text", *(f"{n},user,{LONG}" for n in range(2000))),
}


@pytest.mark.parametrize("kind", LARGE)
def test_a_large_file_streams_and_its_position_shows_the_progress(kind, monkeypatch):
    monkeypatch.setattr(json_stream, "LARGE", 100_000)
    file = io.BytesIO(data := LARGE[kind]())
    tracemalloc.start()
    found = read([file])
    count = sum(1 for _ in islice(found, 1000))
    share = file.tell() / len(data)
    count += sum(1 for _ in found)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert 0.45 < share < 0.55
    assert peak < len(data) / 3
