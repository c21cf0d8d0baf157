"""Whatever the input, the readers give conversations, rejections or a refusal, and no content."""

import copy
import gzip
import json
import random
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.readers import Found, UnreadableError
from evals.readers.syntax import json_stream
from tests.evals.readers.reading import (
    as_bytes,
    chat,
    conversations,
    lines,
    outcomes,
    workbook,
    zipped,
)
from tests.evals.readers.samples import SAMPLES

SECRET = "Ada Quill"
ODDITIES = [None, True, 0, -1, 1e400, "", SECRET, "\0\ud83d", "[", [], [None], [[SECRET]], {}]
ODDITIES += [{SECRET: SECRET}, [{SECRET: {}}], json.dumps({"messages": SECRET}), "03/04/2025"]
ROUNDS = 60


def check(file):
    try:
        found = outcomes(file)
    except UnreadableError as error:
        found = [error]
    assert found
    for outcome in found:
        assert SECRET not in str(outcome)
        if isinstance(outcome, Found):
            assert "\\u0000" not in outcome.conversation.model_dump_json().replace("\\\\", "")


def places(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def corrupted(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        patch = chance.choice(
            [b"", b'"', b"\n", b",", b"\xff", SECRET.encode(), chance.randbytes(2)]
        )
        data[at : at + chance.choice([0, len(patch), 1, 9])] = patch
    return bytes(data)


@pytest.mark.parametrize("name", [n for n in SAMPLES if not isinstance(SAMPLES[n][0], str)])
def test_any_field_may_be_missing_or_hold_anything(name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        record = copy.deepcopy(SAMPLES[name][0])
        holder, key = chance.choice(list(places(record)))
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = chance.choice(ODDITIES)
        check(record)


@pytest.mark.parametrize("name", SAMPLES)
def test_any_byte_of_a_file_may_be_wrong(name):
    chance = random.Random(name)
    for _ in range(ROUNDS):
        check(corrupted(as_bytes(SAMPLES[name][0]), chance))


@pytest.mark.parametrize(
    "packed",
    [
        gzip.compress(as_bytes(chat()), mtime=0),
        zipped(chat(), chat()),
        workbook([["question", "answer"], ["Hi", "Hello"]]),
    ],
    ids=["gzip", "zip", "xlsx"],
)
def test_any_byte_of_an_archive_may_be_wrong(packed):
    chance = random.Random(0)
    for _ in range(5 * ROUNDS):
        check(corrupted(packed, chance))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.binary() | st.lists(st.sampled_from([*'{}[]",:\n\t -', "User", "role", "text"])).map("".join)
)
def test_noise_is_read_or_refused(noise):
    check(noise)


@settings(derandomize=True, deadline=None)
@given(
    texts=st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1),
    chunk=st.integers(1, 40),
    indent=st.sampled_from([None, 2]),
)
def test_json_reads_the_same_wherever_its_chunks_end(texts, chunk, indent):
    records = [chat(question=text) | {"metadata": {"n": -1.5e-7, "ok": False}} for text in texts]
    for file in (json.dumps(records, indent=indent), lines(*records)):
        with mock.patch.object(json_stream, "CHUNK", chunk):
            assert [found.turns[0].content for found in conversations(file)] == texts
