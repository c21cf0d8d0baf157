import json
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.conversation import Turn
from evals.result import Evidence
from portal.accounts.actions import ensure_project
from portal.datasets.queries import members
from portal.transcripts.display import lay_out, marked
from portal.transcripts.jobs import enforce_retention
from portal.transcripts.search import Search
from tests.support.cast import BAD, GOOD, chat, ingest, rubric_named, run_of, text_of


@pytest.fixture
def chats(project):
    handed_off = chat(
        "help-3", "配達を金曜日に変更してください", "承知しました", scenario="delivery"
    )
    handed_off["messages"][1]["human"] = True
    ingest(
        project,
        chat(
            "help-1",
            "My CAFÉ order wasn’t refunded",
            "Sorry.",
            date="2026-03-01T10:00:00Z",
            version=2,
        ),
        chat(
            "help-2", *GOOD, "100% sure?", "Yes.", date="2026-04-01T23:59:00Z", scenario="delivery"
        ),
        handed_off,
    )
    return {each.source_id: each for each in project.transcripts.all()}


def listed(person, **query):
    return sorted(row.source_id[-1] for row in person.open("transcripts", **query).context["page"])


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({"q": "refund"}, "1"),
        ({"q": "cafe wasn't"}, "1"),
        ({"q": "金曜"}, "3"),
        ({"q": '"friday after"'}, "2"),
        ({"q": '"after friday"'}, ""),
        ({"q": "help -sorry"}, "23"),
        ({"q": "%"}, "2"),
        ({"q": "help-2"}, "2"),
        ({"key": "scenario", "value": "Delivery"}, "23"),
        ({"key": "version", "value": "2"}, "1"),
        ({"key": "version"}, "1"),
        ({"since": "2026-04-01", "until": "2026-04-01"}, "2"),
        ({"min_turns": 3}, "2"),
        ({"handed_off": "true"}, "3"),
        ({"handed_off": "false"}, "12"),
        ({"review": "reviewed"}, ""),
        ({"since": "yesterday"}, ""),
        ({"dataset": "chats"}, "123"),
    ],
)
def test_filters_narrow_the_list(cast, chats, query, expected):
    assert listed(cast.viewer, **query) == list(expected)


def test_matches_are_marked_in_the_list_and_in_the_transcript(cast, chats):
    for page in (
        cast.viewer.open("transcripts", q="cafe"),
        cast.viewer.open("transcript", chats["help-1"].pk, q="cafe"),
    ):
        assert "<mark>CAFÉ</mark>" in page.content.decode()


@settings(derandomize=True)
@given(st.text(), st.text(max_size=8))
def test_marking_any_search_in_any_text_changes_no_character(text, typed):
    html = marked(text, list(Search.parse(typed).find(text)))

    assert html.replace("<mark>", "").replace("</mark>", "") == marked(text)


def test_a_mark_may_cut_into_a_placeholder_and_markup_stays_text():
    assert marked("<b><PERSON_1>", [(0, 5)]) == (
        '<mark>&lt;b&gt;<span class="chip">&lt;P</span></mark><span class="chip">ERSON_1&gt;</span>'
    )


def test_long_stretches_with_nothing_marked_are_folded():
    turns = [Turn(role="user", content="Hello")] * 20

    stretches = lay_out(turns, [Evidence(turn=10)], unfold=False)

    assert [(len(s.turns), s.is_folded) for s in stretches] == [(4, True), (10, False), (6, True)]


def test_a_search_counts_only_so_far_and_every_match_can_be_reached(cast, project, monkeypatch):
    monkeypatch.setattr("portal.ui.paging.COUNTED", 50)
    ingest(project, *(chat(f"c{n}", *BAD) for n in range(120)))

    first, second, last = (
        text_of(cast.qa.open("transcripts", q="friday", page=n)) for n in ("", 2, 3)
    )

    assert "Over 50 transcripts" in first
    assert "51–100 of 120" in second
    assert "101–120 of 120" in last
    assert "Tag 120 transcripts" in text_of(cast.qa.open("tag_transcripts", q="friday"))


def test_a_bulk_action_covers_everything_that_matches_and_not_only_the_page(cast, project):
    ingest(project, *(chat(f"c{n}", *BAD) for n in range(70)), chat("good", *GOOD))

    cast.qa.submit("tag_transcripts", query={"q": '"set for"', "page": 2}, names="Late, urgent")

    assert cast.qa.open("transcripts", tag="late").context["page"].paginator.count == 70


@pytest.mark.parametrize("query", [{"dataset": "typo"}, {"id": "x"}, {"min_turns": "many"}])
def test_a_mistyped_filter_deletes_nothing(cast, project, chats, query):
    cast.admin.submit("delete_transcripts", query=query)

    assert project.transcripts.count() == 3


def test_a_stratified_sample_is_recorded_and_can_be_drawn_again(cast, project):
    ingest(project, *(chat(f"c{n}", *GOOD, plan="free" if n % 4 else "pro") for n in range(40)))

    for name in ("First", "Second"):
        page = cast.qa.submit("add_to_dataset", name=name, size=8, seed=5, stratum="plan")

    first, second = (set(members(project.datasets.get(slug=slug))) for slug in ("first", "second"))
    assert first == second
    assert sorted(each.metadata["plan"] for each in first) == ["free"] * 6 + ["pro"] * 2
    assert "A random 8 of 40, seed 5, stratified by plan" in text_of(page)


def test_a_comment_can_be_on_a_turn_and_only_its_author_or_an_admin_deletes_it(cast, chats):
    transcript = chats["help-1"]
    page = cast.qa.submit("transcript", transcript.pk, comment="", text="Too <b>curt</b>", turn=1)
    pk = transcript.comments.get().pk

    assert "on turn 2" in text_of(page)
    assert "Too <b>curt</b>" in text_of(page)
    assert cast.developer.submit("delete_comment", pk).status_code == 403
    cast.qa.submit("delete_comment", pk)
    assert not transcript.comments.exists()


def test_fields_come_from_the_transcript_then_the_dataset_then_the_project(cast, chats, turnmark):
    cast.admin.submit(
        "settings", scenario="project", chatbot_role="project", expected_outcome="project"
    )
    cast.qa.submit("dataset", "chats", scenario="dataset", chatbot_role="dataset")
    cast.qa.submit("transcript", chats["help-1"].pk, annotate="", scenario="own")

    lines = turnmark("export", "jsonl", "--project=shop", "--dataset=chats").out.splitlines()

    first, second = (json.loads(line)["metadata"] for line in lines)
    assert second == {
        "scenario": "delivery",
        "chatbot_role": "dataset",
        "expected_outcome": "project",
    }
    assert first["scenario"] == "own"


def edited(*rows):
    columns = zip(("speaker", "content", "source"), zip(*rows, strict=True), strict=True)
    return {f"conversation-{name}": cells for name, cells in columns}


def test_an_edited_copy_is_sanitized_and_keeps_its_tool_calls(cast, project, warm_worker):
    record = chat("a", "Ask ann@example.com", "", "More", "Words")
    record["messages"][1]["tool_calls"] = [{"function": {"name": "look_up", "arguments": "{}"}}]
    ingest(project, record)
    original = project.transcripts.get()
    rows = edited(("user", "Ask <EMAIL_1> or bob@example.com", 0), ("assistant", "", 1))

    cast.qa.submit("copy_transcript", original.pk, **rows)

    asked, answered = original.children.get().turns
    assert asked.content == "Ask <EMAIL_1> or <EMAIL_2>"
    assert answered.tool_calls[0].name == "look_up"
    assert project.transcripts.get(pk=original.pk).turn_count == 4


def test_without_a_worker_nothing_is_saved_and_what_was_typed_stays(cast, project):
    page = cast.qa.submit("write_transcript", **edited(("user", "Call 415-555-0136", "")))

    assert "No worker is running" in text_of(page)
    assert "Call 415-555-0136" in text_of(page)
    assert not project.transcripts.exists()


@pytest.mark.parametrize("export", ["jsonl", "csv"])
def test_an_export_imports_again_to_the_same_content(
    cast, project, chats, turnmark, tmp_path, export
):
    cast.qa.submit("mark_transcripts_reviewed")
    response = cast.qa.submit("export_transcripts", format=export)
    (file := tmp_path / "export").write_bytes(b"".join(response.streaming_content))

    turnmark("ingest", file, "--project=copy", "--dataset=chats")

    copies = ensure_project(name="copy").transcripts.all()
    assert {t.source_id: t.conversation for t in copies} == {
        i: t.conversation for i, t in chats.items()
    }


def test_deleting_takes_earlier_forms_copies_results_and_comments(cast, project, warm_worker):
    ingest(project, chat("a", *BAD), chat("b", *GOOD))
    first = project.transcripts.get(source_id="a")
    run_of(rubric_named(project, "Time", kind="must_say", phrases=["PM"]))
    cast.qa.submit("transcript", first.pk, comment="", text="Hm")
    cast.qa.submit("copy_transcript", first.pk, **edited(("user", "Hello", 0)))
    ingest(project, chat("a", *BAD, "Thanks", "Bye"))
    assert (project.transcripts.count(), project.failures.count()) == (4, 1)

    cast.admin.submit("delete_transcripts", query={"min_turns": 4})

    assert [each.source_id for each in project.transcripts.all()] == ["b"]
    assert (project.failures.count(), project.runs.get().results.count()) == (0, 1)


def test_retention_asks_first_and_then_deletes_what_is_older(cast, project):
    days_ago = ((timezone.now() - timedelta(days=days)).isoformat() for days in (31, 29))
    ingest(project, *(chat(f"c{n}", *GOOD, date=date) for n, date in enumerate(days_ago)))

    assert "Yes, delete 1 transcript" in text_of(cast.admin.submit("settings", retention_days=30))
    enforce_retention()
    assert project.transcripts.count() == 2

    cast.admin.submit("settings", retention_days=30, confirmed="on")
    enforce_retention()
    assert [each.source_id for each in project.transcripts.all()] == ["c1"]
