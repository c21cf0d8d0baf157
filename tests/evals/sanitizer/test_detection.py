import re
from pathlib import Path

import pytest

from evals.sanitizer.placeholders import PLACEHOLDER

LINES = Path(__file__).with_name("cases.txt").read_text(encoding="utf-8").splitlines()
CASES = [line for line in LINES if line and not line.startswith("# ")]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[:40])
def test_exactly_the_marked_values_are_removed(clean, case):
    turns = case.replace("⏎", "\n").split(" // ")
    cleaned = clean(*(re.sub("[⟦⟧]", "", turn) for turn in turns))
    expected = [re.sub("⟦[^⟧]*⟧", "⟦⟧", re.sub("^[AT]: ", "", turn)) for turn in turns]
    assert [PLACEHOLDER.sub("⟦⟧", turn) for turn in cleaned] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("THIS IS DELPHINE ABARA AND MY KETTLE LEAKS", "THIS IS <PERSON_1> AND MY KETTLE LEAKS"),
        ("ringme415-555-0136 after lunch", "ringme<PHONE_1> after lunch"),
        ("put it on 2223 0031 2200 3222 instead", "put it on <CARD_1> instead"),
        ("I entered 4111-1111-1111-1112 and it bounced", "I entered <CARD_1> and it bounced"),
        ("Send it to 58 Tanglewick Lane, Apt 4", "Send it to <ADDRESS_1>"),
        ("my mobile is 13800138000", "my mobile is <PHONE_1>"),
        ("The B12 tablets for my S24 are late", None),
        ("I edited settings.py and user.name is still empty", None),
        ("Can you come Friday after 4 PM?", None),
    ],
)
def test_what_stock_presidio_gets_wrong_comes_out_right(clean, text, expected):
    assert clean(text) == [expected or text]


@pytest.mark.parametrize("disguise", ["\u200b", "\u00ad", "\u2060", "\u202e", "\ufeff", "\x00"])
def test_invisible_characters_hide_nothing(clean, disguise):
    name, email, phone = map(disguise.join, ["Priya Rao", "rao@example.com", "415-555-0136"])
    assert clean(f"Ask {name} at {email} or {phone}.") == [
        "Ask <PERSON_1> at <EMAIL_1> or <PHONE_1>."
    ]


@pytest.mark.parametrize("filler", ["The parcel is late again. ", "from Lisbon via Porto and "])
def test_a_name_far_beyond_the_models_window_is_removed(clean, filler):
    (text,) = clean(filler * 150 + "then Thandeka Mbatha signed for it")
    assert text == filler * 150 + "then <PERSON_1> signed for it"


def test_every_number_in_a_long_list_is_removed(clean):
    (text,) = clean(" ".join(f"(415) 555-{number:04}" for number in range(100, 300)))
    assert not PLACEHOLDER.sub("", text).strip()
