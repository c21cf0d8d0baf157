import csv
import gzip
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.readers import Rejection, UnreadableError
from evals.readers.labels import read_labels

CLEAN = (
    "conversation_id,turn,rater,question,value\na,,ann,tone,2\na,1,bo,tone,2.5\nb,0,bo,tone,ok\n"
)


def rows(data):
    found = read_labels(io.BytesIO(data if isinstance(data, bytes) else data.encode()))
    return [r.cause if isinstance(r, Rejection) else tuple(vars(r).values())[1:] for r in found]


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace(",", ";").replace("2.5", "2,5"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n"),
        "\ufeffLabels of March\n\n" + CLEAN.replace("\nb", "\n,,,,\nb"),
        CLEAN.replace("conversation_id,turn,rater", "Conversation ID, Turn, Annotator"),
        CLEAN.replace(",1,", ",1.0,").replace(",2\n", ",2.0\n") + "c,,bo,tone,\n",
        gzip.compress(CLEAN.encode(), mtime=0),
    ],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(saved):
    assert rows(saved) == [
        ("a", None, "ann", "tone", "2"),
        ("a", 1, "bo", "tone", "2.5"),
        ("b", 0, "bo", "tone", "ok"),
    ]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (b"c,-1,r,q,v", "turn"),
        (b",,r,q,v", "no conv"),
        (b"c,,r,q,v,w", "more"),
        (b"c,,r,q,\xe9", "UTF"),
    ],
)
def test_a_bad_row_costs_only_itself(row, cause):
    *good, bad = rows(CLEAN.encode() + row)
    assert (len(good), cause in bad) == (3, True)


def test_a_missing_column_is_named():
    with pytest.raises(UnreadableError, match="no column named question"):
        rows("conversation_id,turn,value\na,1,2\n")


words = st.text("abé漢,;\"'", min_size=1, max_size=6).map("x{}".format)


@settings(derandomize=True, max_examples=60)
@given(st.lists(st.tuples(words, st.none() | st.integers(0, 99), words, words, words), min_size=1))
def test_what_is_written_is_read_back(labels):
    csv.writer(file := io.StringIO()).writerows([CLEAN.split("\n")[0].split(","), *labels])
    assert rows(file.getvalue()) == labels
