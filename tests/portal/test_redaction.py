import threading

import pytest
from django.db import connection

from evals.sanitizer.placeholders import Kind
from portal.imports.models import Batch
from portal.redaction.forms import KINDS
from portal.rubrics.actions.examples import add_example
from portal.runs.actions import start_run
from portal.workflows.removal import remove_value
from tests.fake_judge import verdict
from tests.support.cast import (
    GOOD,
    begin_import,
    chat,
    delivery_rubric,
    finished,
    ingest,
    run_of,
    text_of,
)
from tests.support.services import settle

# Everyday words, which no sanitizer would take for personal data.
MISSED = (
    "Leave it at the purple teapot house.",
    "The purple teapot house, and it is set for Friday.",
)
QUOTING = verdict(2, "It names the Purple Teapot house but no time.", [(2, "set for Friday")])
JAPANESE = (
    "配達を金曜日の午後に変更してください。よろしくお願いします。",
    "承知しました。金曜日の午後にお届けします。",
)


def tables_holding(text):
    found = []
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT 1 FROM "{table}" row WHERE row::text ILIKE %s', [f"%{text}%"])
            found += [table] * bool(cursor.rowcount)
    return found


def remove(person, transcript, **data):
    return person.submit(
        "review_redaction", transcript.pk, value="purple teapot", kind="ADDRESS", **data
    )


def save_policy(person, **data):
    return person.submit("policy", **{"kinds": list(KINDS)} | data)


def test_removing_a_value_rewrites_every_copy_and_keeps_the_evidence_on_its_words(
    cast, project, fake, judge, warm_worker
):
    ingest(project, chat("a", *MISSED, place="purple teapot"))
    transcript, rubric = project.transcripts.get(), delivery_rubric(project)
    fake.reply = lambda prompt: QUOTING
    run = run_of(rubric, judge=judge)
    example = add_example(rubric=rubric, transcript=transcript, expect="fail", note="purple teapot")
    cast.qa.submit("start_thread", "delivery", 1, example=example.pk, text="See the purple teapot")
    cast.qa.submit("transcript", transcript.pk, comment="", text="PURPLE  teapot again")
    cast.qa.submit("transcript", transcript.pk, annotate="", scenario="To the purple teapot")
    ingest(project, chat("a", *MISSED, "Thanks", "Bye"))
    assert len(tables_holding("teapot")) == 5

    remove(cast.qa, transcript)

    assert tables_holding("teapot") == []
    result = run.results.get()
    assert result.reason == "It names the <ADDRESS_1> house but no time."
    assert result.value.evidence[0].quote(result.transcript.turns) == "set for Friday"
    assert project.failures.get().result == result


def test_removing_here_spares_other_conversations_and_holds_when_this_one_grows(cast, project):
    ingest(project, chat("a", *MISSED), chat("b", *MISSED))
    remove(cast.qa, project.transcripts.get(source_id="a"))

    ingest(project, chat("a", *MISSED, "Thanks", "Bye"))

    holding = project.transcripts.filter(search_text__contains="teapot")
    assert [each.source_id for each in holding] == ["b"]


def test_removing_everywhere_reaches_the_whole_project_and_later_imports(cast, project):
    ingest(project, *(chat(f"c{n}", *MISSED) for n in range(120)), chat("other", *GOOD))
    cast.qa.submit(
        "transcript", project.transcripts.get(source_id="other").pk, comment="", text=MISSED[0]
    )
    delivery_rubric(project)
    cast.qa.submit("start_thread", "delivery", 1, text=MISSED[0])

    remove(cast.qa, project.transcripts.get(source_id="c0"), everywhere="yes")
    settle()
    ingest(project, chat("later", "To the Purple-Teapot, please.", "Done."))

    assert tables_holding("teapot") == []
    assert "changed 119 of 121 transcripts" in text_of(cast.admin.open("policy"))


def test_a_value_removed_during_an_import_does_not_slip_in_behind(cast, project):
    begin_import(project, *(chat(f"c{n}", *MISSED) for n in range(250)))
    settle(until=project.transcripts.exists)
    assert Batch.objects.exists()

    remove(cast.qa, project.transcripts.first(), everywhere="yes")
    settle()

    assert (project.transcripts.count(), tables_holding("teapot")) == (250, [])


def test_a_value_removed_while_the_judge_reads_is_not_stored_in_its_reason(
    cast, project, fake, judge
):
    ingest(project, chat("a", *MISSED))
    removed = threading.Event()
    fake.reply = lambda prompt: removed.wait() and QUOTING
    versions = [delivery_rubric(project).latest]
    run = start_run(dataset=project.datasets.get(), versions=versions, judge=judge, by=None)
    settle(until=lambda: fake.requests)

    transcript, by = project.transcripts.get(), cast.qa.user
    remove_value(
        transcript=transcript, value="purple teapot", kind=Kind.ADDRESS, everywhere=False, by=by
    )
    removed.set()

    result = finished(run).results.get()
    assert tables_holding("teapot") == []
    assert result.value.evidence[0].quote(result.transcript.turns) == "set for Friday"


@pytest.mark.parametrize(
    ("value", "problem"), [("teap", "does not hold that text"), ("!!", "at least one letter")]
)
def test_text_that_cannot_be_removed_is_refused_with_the_cause(cast, project, value, problem):
    ingest(project, chat("a", *MISSED))

    page = cast.qa.submit(
        "review_redaction", project.transcripts.get().pk, value=value, kind="PERSON"
    )

    assert problem in text_of(page)
    assert not project.removed_values.exists()


def test_a_system_prompt_is_unfolded_for_review_unless_it_was_just_read(cast, project):
    prompts = {"a": "Be brief.", "b": "Be brief.", "c": "Be brief with this customer."}
    records = [chat(name, *GOOD) for name in prompts]
    for record in records:
        record["messages"].insert(0, {"role": "system", "content": prompts[record["id"]]})
    ingest(project, *records)
    first, same, other = project.transcripts.order_by("source_id")

    def is_unfolded(transcript):
        page = cast.qa.open("review_redaction", transcript.pk)
        return b"<details open><summary>System prompt" in page.content

    assert is_unfolded(same)
    cast.qa.submit("mark_reviewed", first.pk)

    assert [is_unfolded(each) for each in (first, same, other)] == [True, False, True]


def test_the_review_takes_the_least_certain_first_and_can_be_undone(cast, project):
    ingest(project, *(chat(name, *GOOD) for name in "abc"))
    for name, doubt in {"a": 0.1, "b": 0.9, "c": 0.5}.items():
        project.transcripts.filter(source_id=name).update(doubt=doubt)

    first = cast.qa.open("redaction").context["transcript"]
    second = cast.qa.submit("mark_reviewed", first.pk).context["transcript"]
    undone = cast.qa.submit("undo_redaction_review").context["transcript"]

    assert [each.source_id for each in (first, second, undone)] == ["b", "c", "b"]
    assert undone.reviewed_at is None


@pytest.mark.parametrize(("texts", "policy"), [(JAPANESE, {}), (GOOD, {"require_review": "on"})])
def test_a_held_transcript_reaches_no_judge_and_no_export_until_it_is_reviewed(
    cast, project, fake, judge, turnmark, texts, policy
):
    save_policy(cast.admin, **policy)
    ingest(project, chat("a", *texts))
    export = ("export", "jsonl", "--project=shop", "--dataset=chats")

    run = run_of(delivery_rubric(project), judge=judge)

    assert [(each.status, each.trouble) for each in run.results.all()] == [("unscored", "held")]
    assert (fake.requests, turnmark(*export).out) == ([], "")
    cast.qa.submit("mark_reviewed", project.transcripts.get().pk)
    cast.qa.submit("control_run", run.pk, retry_unscored="yes")
    assert finished(run).results.get().status == "passed"
    assert texts[0] in turnmark(*export).out
    assert not project.failures.exists()


def test_a_policy_can_be_tried_without_being_saved(cast, project, warm_worker):
    trial = {"try": "", "sample": "Ticket zq/ab for the purple teapot", "patterns": r"zq/\w+"}

    page = save_policy(cast.admin, always_remove="purple teapot", **trial)

    assert "Ticket <CUSTOM_1> for the <CUSTOM_2>" in text_of(page)
    assert tables_holding("teapot") == []


def test_a_pattern_that_does_not_compile_is_refused_and_stays_in_the_form(cast):
    page = text_of(save_policy(cast.admin, patterns="TCK-(\\d"))

    assert "“TCK-(\\d”: The pattern is not a valid regular expression" in page


def test_the_policy_decides_what_later_imports_keep(cast, project):
    save_policy(cast.admin, kinds=["EMAIL"], always_keep="help@shop.example")

    ingest(project, chat("a", "ann@example.com, 415-555-0136", "Write to help@shop.example"))

    said = [turn.content for turn in project.transcripts.get().turns]
    assert said == ["<EMAIL_1>, 415-555-0136", "Write to help@shop.example"]


def test_a_stricter_policy_can_be_applied_to_what_is_stored(cast, project, fake, judge):
    ingest(project, chat("a", *MISSED), chat("b", "I'm ann@example.com", "Hello."))
    fake.reply = lambda prompt: QUOTING if "teapot" in prompt else verdict(9)
    run_of(delivery_rubric(project), judge=judge)
    save_policy(cast.admin, patterns=r"(?i)purple \w+")
    assert len(tables_holding("teapot")) == 2

    cast.admin.submit("sweep")
    settle()

    assert tables_holding("teapot") == []
    assert project.sweeps.get().changed == 1
