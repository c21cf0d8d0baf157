import pytest


def test_the_forms_of_one_name_share_a_number(clean):
    assert clean("I am Priya Raghunathan.", "A: Hello Ms Raghunathan.", "just priya is fine") == [
        "I am <PERSON_1>.",
        "Hello Ms <PERSON_1>.",
        "just <PERSON_1> is fine",
    ]


def test_two_people_with_one_surname_never_share_a_number(clean):
    assert clean("Book for Amara Okafor and Chidi Okafor.", "Chidi pays. Ask Dr Okafor.") == [
        "Book for <PERSON_1> and <PERSON_2>.",
        "<PERSON_2> pays. Ask Dr <PERSON_3>.",
    ]


def test_mr_and_mrs_are_two_people(clean):
    assert clean("Mr Okafor and Mrs Okafor") == ["Mr <PERSON_1> and Mrs <PERSON_2>"]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("(415) 555-0136", "+1 415.555.0136"),
        ("+44 20 7946 0321", "020 7946 0321"),
        ("415-555-0136", "four one five five five five oh one three six"),
        ("Kofi.M@example.org", "kofi dot m at example dot org"),
        ("4111 1111 1111 1111", "4111111111111111"),
        ("58 Tanglewick Lane", "58 tanglewick ln"),
    ],
)
def test_one_value_in_two_spellings_is_one_placeholder(clean, first, second):
    one, other = clean(first, second)
    assert one == other
    assert one.endswith("_1>")


@pytest.mark.parametrize(
    ("given", "returned"),
    [
        ("order 88213", "order 88231"),
        ("58 Tanglewick Lane, Apt 4", "58 Tanglewick Lane, Apt 5"),
        ("from 10.1.11.2", "from 10.11.1.2"),
        ("ann.lee@example.org", "annlee@example.org"),
    ],
)
def test_a_bot_that_returns_the_wrong_value_still_looks_wrong(clean, given, returned):
    one, other = clean(given, f"A: {returned}")
    assert one.endswith("_1>")
    assert other == one.replace("_1>", "_2>")


def test_a_date_of_birth_goes_in_another_spelling_while_other_dates_stay(clean):
    assert clean("DOB 1990-04-05", "A: April 5, 1990 noted. See you April 5, 2027.")[1] == (
        "<BIRTH_DATE_1> noted. See you April 5, 2027."
    )


def test_a_pin_is_not_found_again_in_a_price_or_a_flight(clean):
    assert clean("my pin is 1549", "A: UA1549 costs $1549. I never saw 1549.")[1] == (
        "UA1549 costs $1549. I never saw <SECRET_1>."
    )


def test_placeholders_stay_and_new_numbers_come_after_them(clean):
    assert clean("Mail ann@example.org", "<EMAIL_7> bounced for <PERSON_2>") == [
        "Mail <EMAIL_8>",
        "<EMAIL_7> bounced for <PERSON_2>",
    ]
