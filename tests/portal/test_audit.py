import re

from portal.audit.models import Entry
from portal.transcripts.actions import change_settings
from portal.transcripts.jobs import enforce_retention
from tests.support.cast import BAD, chat, ingest, rubric_named, run_of, text_of


def test_changes_exports_and_deletions_are_logged_without_a_word_of_any_transcript(cast, project):
    ingest(project, chat("a", *BAD), chat("old", *BAD, date="2001-01-01"))
    run = run_of(rubric_named(project, "Time", kind="must_say", phrases=["PM"]))
    transcript = project.transcripts.get(source_id="a")

    cast.qa.open("transcripts", q="Friday")
    cast.qa.submit("transcript", transcript.pk, comment="", text="")
    cast.qa.submit("transcript", transcript.pk, query={"q": "Friday"}, comment="", text="Friday!")
    cast.qa.open("export_run", run.pk, "csv")
    cast.admin.submit("delete_transcripts", query={"id": transcript.pk})
    change_settings(project=project, retention_days=30)
    enforce_retention()

    assert list(Entry.objects.order_by("pk").values_list("user__name", "action")) == [
        ("Quinn Tester", "transcript"),
        ("Quinn Tester", "export_run"),
        ("Ada Admin", "delete_transcripts"),
        (None, "retention"),
    ]
    assert re.search(r"Deleted: [^:]*transcript \(1\)", text_of(cast.admin.open("audit")))
    assert "Friday" not in str(list(Entry.objects.values()))


def test_the_log_outlives_a_deleted_project(cast):
    cast.admin.submit("delete_project", name="Shop")

    assert "Delete project shop" in text_of(cast.operator.get("/audit/"))
