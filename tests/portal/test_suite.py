"""The exported pytest suite, run where Turnmark and its other dependencies cannot be imported."""

import io
import json
import zipfile

import pytest

from evals.rubric import KINDS
from portal.calibration.models import Sighting
from portal.runs.actions import rerun
from portal.transcripts.models import TranscriptSettings
from tests.fake_judge import by_rules, status, verdict
from tests.support.cast import (
    BAD,
    FAULTS,
    GOOD,
    chat,
    delivery_rubric,
    finished,
    ingest,
    rubric_named,
    run_of,
    text_of,
)
from tests.support.suite import run_suite

pytestmark = pytest.mark.filterwarnings("ignore:'HallucinationMetric' now scores")

AWKWARD = "'''\"\"\" \\ {{ 1 }} [DEEPEVAL:IMAGE:missing.png] from evals import 金曜日"
NEEDS = {
    "conversational_geval": {"criteria": AWKWARD, "steps": [AWKWARD * 3], "policy": "A\n'''\nB"},
    "topic_adherence": {"topics": ["delivery"], "applies_when": "It is about a delivery."},
    "must_say": {"phrases": ["4 PM", AWKWARD]},
    "must_not_say": {"phrases": ["set for"], "only_if": {"metadata": {"tier": 1}}},
    "asks_again": {"given": ["Friday"], "asks_for": ["day"]},
    "calls_tool": {"tool": "move", "arguments": {"day": "Friday"}},
    "tool_order": {"tools": ["find", "move"]},
}


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "suite"


@pytest.fixture
def export(turnmark, folder):
    def run(*rubrics, out=folder):
        chosen = (f"--rubric={each.slug}" for each in rubrics)
        return turnmark(
            "export", "pytest", "--project=shop", "--dataset=chats", *chosen, "--out", out
        )

    return run


@pytest.fixture
def rubric(project, fake):
    fake.reply = by_rules(FAULTS)
    ingest(project, chat("good", *GOOD), chat("bad", *BAD))
    return delivery_rubric(project)


def with_everything(name, question, reply):
    call = {"id": "1", "function": {"name": "move", "arguments": '{"day": "Friday"}'}}
    return chat(name, context=["It comes after 4 PM."], expected_output=GOOD[1]) | {
        "messages": [
            {"role": "system", "content": "You move deliveries."},
            {"role": "user", "content": f"{question} {AWKWARD}"},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "1", "content": "moved"},
            {"role": "assistant", "content": reply, "retrieval_context": [AWKWARD], "human": True},
        ]
    }


def test_every_kind_sends_the_portals_requests_and_gives_its_verdicts(
    project, fake, judge, export, folder
):
    fake.reply = by_rules(FAULTS)
    ingest(project, with_everything("good", *GOOD), with_everything("bad", *BAD))
    inherited = {"chatbot_role": "A courier's helper."}
    TranscriptSettings.objects.update(score_humans=True, fields=inherited)
    rubrics = [rubric_named(project, kind, kind=kind, **NEEDS.get(kind, {})) for kind in KINDS]
    run = run_of(*rubrics, judge=judge)
    from_the_portal = sorted(map(json.dumps, fake.requests))
    fake.requests.clear()

    assert export(*rubrics).status == 0
    before = set(folder.parent.rglob("*"))
    (folder / ".env").write_text("DEEPEVAL_TELEMETRY_OPT_OUT=not-a-boolean")
    done = run_suite(folder, fake, TURNMARK_JUDGE_API_KEY="sk-suite")

    assert set(run.results.values_list("status", flat=True)) == {
        *("passed", "failed", "not_applicable")
    }
    assert done.cases == {(k, name): ("passed", "") for k in KINDS for name in ("good", "bad")}
    assert done.status == 0
    assert sorted(map(json.dumps, fake.requests)) == from_the_portal
    assert not any("[DEEPEVAL:" in prompt for prompt in fake.prompts)
    assert fake.headers[-1]["Authorization"] == "Bearer sk-suite"
    left = {p.name for p in set(folder.parent.rglob("*")) - before if "cache" not in str(p)}
    assert left == {".env", "home", "suite.xml"}


def test_a_changed_verdict_fails_trouble_is_an_error_and_an_unstable_case_only_reports(
    cast, project, rubric, fake, judge, export, folder
):
    names = ("outage", "overshoot", "wobbly")
    ingest(project, *(chat(name, f"It is an {name} parcel.", "Noted.") for name in names))
    run = run_of(rubric, judge=judge)
    fake.reply = lambda prompt: verdict(2)
    finished(rerun(result=run.results.get(transcript__source_id="wobbly"), by=cast.qa.user))
    export(rubric)
    replies = {"outage": status(503), "overshoot": verdict(85)}
    fake.reply = lambda prompt: next((r for n, r in replies.items() if n in prompt), verdict(9))

    done = run_suite(folder, fake)

    assert done.endings == {
        "good": "passed",
        "bad": "failure",
        "outage": "error",
        "overshoot": "error",
        "wobbly": "skipped",
    }
    assert "Expected failed (the portal's latest), got passed at 0.90." in done.out
    assert (done.status, "1 xfailed" in done.out) == (1, True)


def test_without_credentials_the_set_up_fails_and_nothing_is_skipped(rubric, export, folder):
    export(rubric)

    done = run_suite(folder)

    assert (done.status, done.endings) == (2, {"good": "error"})
    assert "Set TURNMARK_JUDGE_URL" in done.out


def test_a_refused_key_is_bad_set_up_and_only_chosen_tests_are_paid_for(
    rubric, fake, export, folder
):
    export(rubric)
    fake.reply = lambda prompt: status(401, "Bad key sk-very-secret")

    done = run_suite(folder, fake, "-k", "bad", TURNMARK_JUDGE_API_KEY="sk-very-secret")

    assert (done.status, done.endings, len(fake.requests)) == (2, {"bad": "error"}, 1)
    assert "refused the API key" in done.out
    assert "sk-very-secret" not in done.out


def test_a_held_transcript_stays_inside_and_is_unscored(project, export, folder):
    ingest(project, chat("good", *GOOD), chat("private-id", "A private matter.", "At 4 PM."))
    rubric = rubric_named(project, "Time", kind="must_say", phrases=["4 PM"])
    project.transcripts.filter(source_id="private-id").update(uncovered_language=True)
    held = project.transcripts.get(source_id="private-id")

    assert "Left out 1 transcript" in export(rubric).err
    written = "".join(path.read_text() for path in folder.glob("*.*"))
    done = run_suite(folder)

    assert ("private" in written, GOOD[1] in written) == (False, True)
    assert (done.status, done.endings) == (3, {"good": "passed", f"Transcript {held.pk}": "error"})


def test_an_export_replaces_an_earlier_suite_and_nothing_else(project, rubric, export, folder):
    other = rubric_named(project, "Time", kind="must_say", phrases=["4 PM"])
    export(rubric)
    (folder / "test_mine.py").write_text("Mine.")
    (folder.parent / "conftest.py").write_text("Mine.")

    export(other)
    refused = export(other, out=folder.parent)

    assert sorted(path.name for path in folder.glob("test_*")) == ["test_mine.py", "test_time.py"]
    assert (refused.status, "conftest.py is in the way" in refused.err) == (2, True)
    assert sorted(path.name for path in folder.parent.iterdir()) == ["conftest.py", "suite"]


def test_what_cannot_be_exported_says_why(project, rubric, export):
    stepless = rubric_named(project, "Polite", criteria="It is polite.")

    assert "needs --rubric and --out" in export().err
    assert "has no steps yet" in export(stepless).err
    TranscriptSettings.objects.update(require_review=True)
    assert "held for a redaction review" in export(rubric).err


def test_the_download_is_the_commands_suite_and_counts_as_seeing_its_verdicts(
    cast, rubric, judge, export, folder
):
    run_of(rubric, judge=judge)
    export(rubric)
    query = {"dataset": "chats", "rubric": "delivery"}

    assert "The portal's latest: 2" in text_of(cast.qa.open("export_suite", **query))
    assert not Sighting.objects.exists()
    archive = zipfile.ZipFile(io.BytesIO(cast.qa.submit("export_suite", query=query).content))

    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    on_disk = {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
    assert {name: archive.read(name) for name in archive.namelist()} == on_disk
    assert b"tests the judge and the rubric, not the bot" in on_disk["test_delivery.py"]
    assert Sighting.objects.filter(user=cast.qa.user, rubric=rubric).count() == 2


def test_a_dataset_too_large_for_a_suite_is_refused_with_advice(cast, project, monkeypatch):
    monkeypatch.setattr("portal.gates.queries.MAX_SUITE_CASES", 1)
    ingest(project, chat("a", *GOOD))
    delivery_rubric(project)
    assert "Download the suite" in text_of(cast.qa.open("export_suite"))

    ingest(project, chat("b", *BAD))

    assert "Draw a sample of Chats" in text_of(cast.qa.open("export_suite"))
