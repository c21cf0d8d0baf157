import gzip
import io
import json
import random
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from evals.readers import limits
from portal.datasets.actions import freeze_revision
from portal.datasets.queries import members
from portal.imports import actions, jobs, queries, spool
from portal.imports.batching import in_batches
from portal.imports.models import Batch, Chunk, Import, Upload
from portal.imports.storing import undo_import
from portal.transcripts.actions import delete_transcripts
from portal.transcripts.models import Transcript
from tests.support.cast import BAD, GOOD, as_lines, begin_import, chat, ingest, text_of
from tests.support.services import settle

GROWN = (*GOOD, "Thanks.", "You are welcome.")
AMBIGUOUS = "conversation_id,speaker,text\n1,Zed,Where is my kettle?\n1,Kai,It ships today.\n"


def counts(import_run):
    return import_run.imported, import_run.duplicates, import_run.rejected


def held_by(project, slug="chats", revision=None):
    dataset = project.datasets.get(slug=slug)
    return sorted((each.source_id, each.turn_count) for each in members(dataset, revision))


def test_uploaded_files_and_pasted_text_are_sanitized_into_the_dataset(cast, project):
    said = "I'm Priya Raghunathan. Bring order 48213377 on Friday after 4 PM."
    files = [
        SimpleUploadedFile("a.jsonl", as_lines(chat("a", said, "Done, Priya."))),
        SimpleUploadedFile("b.gz", gzip.compress(as_lines(chat("b", *GOOD)))),
    ]

    cast.qa.submit(
        "new_import", files=files, pasted="User: Hi\nAssistant: Hello", dataset_name="Chats"
    )
    settle()

    assert held_by(project) == [("", 2), ("a", 2), ("b", 2)]
    assert [turn.content for turn in project.transcripts.get(source_id="a").turns] == [
        "I'm <PERSON_1>. Bring order <ORDER_1> on Friday after 4 PM.",
        "Done, <PERSON_1>.",
    ]
    assert not any(model.objects.exists() for model in (Upload, Chunk, Batch))


def test_an_upload_without_the_csrf_token_is_refused_and_erased(cast):
    forger = Client(enforce_csrf_checks=True)
    forger.force_login(cast.qa.user)
    forger.get(cast.qa.url("new_import"))
    file = SimpleUploadedFile("a.jsonl", as_lines(chat("a", *GOOD)))

    response = forger.post(cast.qa.url("new_import"), {"files": file, "dataset_name": "Chats"})

    assert response.status_code == 403
    assert not Upload.objects.exists()


def test_an_upload_past_the_limit_is_refused_before_it_is_read(cast, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1_000_000)
    file = SimpleUploadedFile("a.jsonl", b" " * 1_100_000)

    page = cast.qa.submit("new_import", files=file, dataset_name="Chats")

    assert "One import takes up to 1 MB" in text_of(page)
    assert not Upload.objects.exists()


def test_the_spool_reads_and_seeks_like_the_file_itself(project, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK_BYTES", 5000)
    chance = random.Random(1)
    file = io.BytesIO(chance.randbytes(23_456))
    [spooled] = spool.Spools([spool.spool(project, file)]).files

    for _ in range(100):
        place, size = chance.randrange(25_000), chance.randrange(12_000)
        assert spooled.seek(place) == file.seek(place)
        assert spooled.read(size) == file.read(size)
    assert spooled.seek(-6, io.SEEK_END) == 23_450


def test_importing_again_changes_nothing(project):
    records = [chat("a", *GOOD), chat("", *BAD)]
    ingest(project, *records)

    assert counts(ingest(project, *records)) == (0, 2, 0)
    assert project.transcripts.count() == 2
    assert project.datasets.get().revision == 1


def test_different_conversations_with_one_id_and_equal_ones_with_two_are_all_kept(project):
    imported = ingest(
        project, chat("a", *GOOD), chat("a", *BAD), chat("b", *GOOD), chat("b", *GOOD)
    )

    assert counts(imported) == (3, 1, 0)


def test_conversations_that_differ_only_in_what_is_removed_are_not_duplicates(project):
    records = (chat("a", f"Write to {name}@example.com", "Done.") for name in ("ann", "bob"))

    assert counts(ingest(project, *records)) == (2, 0, 0)


def test_a_grown_conversation_takes_its_parents_place(project):
    ingest(project, chat("a", *GOOD))

    assert ingest(project, chat("a", *GROWN)).grown == 1

    parent, child = project.transcripts.order_by("pk")
    assert (child.parent, child.family) == (parent, parent.family)
    assert held_by(project) == [("a", 4)]
    assert held_by(project, revision=1) == [("a", 2)]


@pytest.mark.parametrize("order", [(GOOD, GROWN), (GROWN, GOOD)])
def test_a_dataset_holds_the_longest_form_in_whatever_order_they_come(project, order):
    records = [chat("a", *texts) for texts in order]
    ingest(project, *records)
    for record in records:
        ingest(project, record)

    assert held_by(project) == [("a", 4)]


def test_a_duplicate_joins_another_dataset_without_a_copy(project):
    ingest(project, chat("a", *GOOD))
    ingest(project, chat("a", *GOOD), dataset="Other")

    assert held_by(project, "other") == [("a", 2)]
    assert project.transcripts.count() == 1


def test_a_deleted_conversation_stays_deleted_even_when_it_has_grown(project):
    ingest(project, chat("a", *GOOD))
    delete_transcripts(project=project, transcripts=project.transcripts.all())

    again = ingest(
        project, chat("a", *GOOD), chat("a", *GROWN), chat("a", "Something else.", "Yes.")
    )

    assert (again.imported, again.kept_deleted) == (1, 2)


def test_what_a_person_took_out_of_a_dataset_is_not_put_back(cast, project):
    ingest(project, chat("a", *GOOD), chat("b", *BAD))
    dropped = project.transcripts.get(source_id="a")
    cast.qa.submit("drop_from_dataset", query={"dataset": "chats", "id": dropped.pk})

    ingest(project, chat("a", *GOOD), chat("a", *GROWN))

    assert held_by(project) == [("b", 2)]


def test_a_bad_record_is_reported_by_its_position_and_the_rest_is_imported(cast, project):
    lines = as_lines(chat("a", *GOOD)) + b'{"messages": [zebra-secret\n' + as_lines(chat("b", *BAD))
    cast.qa.submit("new_import", pasted=lines.decode(), dataset_name="Chats")
    settle()

    report = text_of(cast.qa.open("import", project.imports.get().pk))

    assert counts(project.imports.get()) == (2, 0, 1)
    assert "Line 2" in report
    assert "zebra" not in report


def test_a_file_with_no_conversations_is_refused_and_leaves_no_dataset(cast, project):
    cast.qa.submit("new_import", pasted='{"colour": "red"}', dataset_name="Chats")
    settle()

    refused = project.imports.get()
    assert (refused.state, bool(refused.problem)) == ("failed", True)
    assert not project.datasets.exists()


def test_a_preview_shows_before_and_after_to_its_uploader_alone_and_stores_nothing(
    cast, project, warm_worker
):
    pasted = "User: Write to ann@example.com\nAssistant: Done."
    cast.qa.submit("new_import", pasted=pasted, dataset_name="Chats", preview="yes")
    pk = project.imports.get().pk

    page = cast.qa.open("preview_import", pk)

    assert "ann@example.com" in text_of(page)
    assert "<EMAIL_1>" in text_of(page)
    assert "no-store" in page["Cache-Control"]
    assert cast.admin.open("preview_import", pk).status_code == 403
    cast.qa.submit("cancel_import", pk)
    assert not any(model.objects.exists() for model in (Transcript, Import, Chunk))


def test_unknown_speakers_are_asked_about_and_never_guessed(cast, project, warm_worker):
    cast.qa.submit("new_import", pasted=AMBIGUOUS, dataset_name="Chats")
    settle()
    waiting = project.imports.get()
    assert waiting.state == "questions"
    zed, kai = cast.qa.open("preview_import", waiting.pk).context["answers"]

    cast.qa.submit("proceed_with_import", waiting.pk, **{zed.name: "=user", kai.name: "=human"})
    settle()

    transcript = project.transcripts.get()
    assert [(t.role, t.human) for t in transcript.turns] == [("user", False), ("assistant", True)]
    assert transcript.handed_off


def test_an_upload_that_nobody_confirms_is_erased_after_an_hour(cast):
    cast.qa.submit("new_import", pasted=AMBIGUOUS, dataset_name="Chats", preview="yes")
    jobs.expire_uploads()
    assert Chunk.objects.exists()

    Import.objects.update(changed_at=timezone.now() - timedelta(minutes=61))
    jobs.expire_uploads()

    assert not Chunk.objects.exists()


def test_reading_resumes_after_the_last_batch_that_was_queued(project):
    interrupted = begin_import(project, *(chat(f"c{n}", *GOOD) for n in range(250)))
    first = next(in_batches(queries.open_records(interrupted)[1]))
    actions.queue_records(import_run=interrupted, records=first, share_read=0.4)

    settle()

    assert counts(project.imports.get()) == (250, 0, 0)


def test_cancelling_keeps_what_is_stored_and_erases_what_waits(cast, project):
    started = begin_import(project, *(chat(f"c{n}", *GOOD) for n in range(250)))
    settle(until=project.transcripts.exists)

    cast.qa.submit("cancel_import", started.pk)
    settle()

    assert project.transcripts.count() == project.imports.get().imported == 100
    assert not any(model.objects.exists() for model in (Batch, Chunk))


def test_a_revision_that_a_run_depends_on_does_not_grow(project):
    begin_import(project, *(chat(f"c{n}", *GOOD) for n in range(250)))
    settle(until=project.transcripts.exists)

    frozen = freeze_revision(dataset=project.datasets.get())
    settle()

    assert (len(held_by(project, revision=frozen)), len(held_by(project))) == (100, 250)


def test_an_undone_import_can_be_imported_afresh(cast, project):
    first = ingest(project, chat("a", *GOOD), by=cast.qa.user)
    assert cast.developer.submit("undo_import", first.pk).status_code == 403

    cast.qa.submit("undo_import", first.pk)

    assert not project.transcripts.exists()
    assert counts(ingest(project, chat("a", *GOOD))) == (1, 0, 0)


def test_undoing_returns_a_grown_conversations_parent_to_the_dataset(cast, project):
    ingest(project, chat("a", *GOOD), chat("b", *BAD))
    second = ingest(project, chat("a", *GROWN), chat("b", *BAD), chat("c", *BAD))

    assert undo_import(import_run=second, by=cast.admin.user) == 2

    assert held_by(project) == [("a", 2), ("b", 2)]


def test_undoing_keeps_what_a_later_import_also_brought(cast, project):
    first = ingest(project, chat("a", *GOOD), chat("b", *BAD), chat("c", *GOOD))
    second = ingest(project, chat("b", *BAD), chat("c", *GROWN))

    undo_import(import_run=first, by=cast.admin.user)
    assert held_by(project) == [("b", 2), ("c", 4)]
    undo_import(import_run=second, by=cast.admin.user)
    assert not project.transcripts.exists()


def test_ingest_works_the_queue_itself_and_prints_its_counts(turnmark, tmp_path):
    (file := tmp_path / "chats.jsonl").write_bytes(as_lines(chat("a", *GOOD)) * 2 + b"{oops\n")

    done = turnmark("ingest", file, "--project", "New bot", "--dataset", "Week 1", "--json")

    assert (done.status, json.loads(done.out)) == (
        0,
        {"imported": 1, "duplicates": 1, "rejected": 1},
    )
    assert "line 3" in done.err


@pytest.mark.parametrize("command", [["ingest", "--project=p", "--dataset=d"], ["sanitize"]])
def test_a_command_names_the_flags_that_answer_its_questions(turnmark, tmp_path, command):
    (file := tmp_path / "chats.csv").write_text(AMBIGUOUS)

    asked = turnmark(*command, file)
    answered = turnmark(*command, file, "--speaker", "Zed=user", "--speaker", "Kai=assistant")

    assert (asked.status, "--speaker" in asked.err, answered.status) == (2, True, 0)
    assert not Chunk.objects.exists()


@pytest.mark.parametrize("command", [["ingest", "--project=p", "--dataset=d"], ["sanitize"]])
def test_a_missing_or_empty_file_is_bad_input(turnmark, tmp_path, command):
    (empty := tmp_path / "empty.json").write_text("")

    assert turnmark(*command, empty).status == 2
    assert "No such file" in turnmark(*command, tmp_path / "absent.json").err


def test_sanitize_prints_json_lines(turnmark, tmp_path):
    (file := tmp_path / "a.json").write_bytes(
        as_lines(chat("a", "I'm ann@example.com", "Hi", plan="Pro"))
    )

    assert json.loads(turnmark("sanitize", file).out) == {
        "id": "a",
        "messages": [
            {"role": "user", "content": "I'm <EMAIL_1>"},
            {"role": "assistant", "content": "Hi"},
        ],
        "metadata": {"plan": "Pro"},
    }
