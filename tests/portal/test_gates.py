"""`evaluate` as a step in a build."""

import json
import re
from argparse import ArgumentTypeError
from xml.etree import ElementTree

import pytest
from django.test import override_settings
from hypothesis import given, settings
from hypothesis import strategies as st

from evals.exports.markdown import plain
from portal.calibration.models import Label
from portal.gates.expectations import Expectations
from portal.gates.management.arguments import seconds, share
from portal.gates.queries import suite_of
from portal.gates.reports import refusal_as_junit
from portal.judges.models import Judge
from portal.rubrics.actions.versions import revise_rubric
from portal.runs.actions import rerun, score_transcripts
from portal.runs.models import Purpose
from portal.triage.actions.changes import decide_failures
from tests.fake_judge import by_rules, hang, in_turn, raw, verdict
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
)
from tests.support.suite import junit_cases, run_suite

CHOICE = ("--project=shop", "--dataset=chats", "--rubric=delivery")


@pytest.fixture
def rubric(project, fake, judge):
    fake.reply = by_rules(FAULTS)
    ingest(project, chat("good", *GOOD), chat("bad", *BAD))
    rubric = delivery_rubric(project)
    rubric.versions.update(state="approved")
    return rubric


@pytest.fixture
def evaluate(turnmark, tmp_path):
    def run(*options):
        junit, summary = tmp_path / "out" / "junit.xml", tmp_path / "summary.md"
        done = turnmark("evaluate", *CHOICE, "--junit", junit, "--summary", summary, *options)
        done.junit, done.cases = ElementTree.parse(junit).getroot(), junit_cases(junit)
        done.endings = {name: ending for (_, name), (ending, _) in done.cases.items()}
        done.summary = summary.read_text()
        return done

    return run


def add(project, *names, reply="Noted."):
    ingest(project, *(chat(name, f"It is a {name} parcel.", reply) for name in names))


def named(project, name):
    return project.transcripts.get(source_id=name)


def label(rubric, name, value, by):
    question, _ = rubric.questions.get_or_create(project=rubric.project, is_imported=False)
    question.versions.add(rubric.latest)
    transcript = named(rubric.project, name)
    Label.objects.create(
        question=question, transcript=transcript, user=by.user, value=value, is_blind=True
    )


def expected(version):
    cases = Expectations(version, version.rubric.project.transcripts.all()).cases()
    return {case.name: "unstable" if case.unstable else case.expect for case in cases}


def redraft(rubric, by):
    definition = rubric.latest.definition.model_copy(update={"threshold": 0.1})
    revise_rubric(rubric=rubric, definition=definition, by=by.user)
    return rubric.latest


def test_reports_tell_failures_from_trouble_and_from_cases_that_do_not_apply(
    project, fake, judge, evaluate
):
    ingest(project, chat("good", *GOOD), chat("bad", *BAD), chat("mute", "On Friday, hello?"))
    add(project, "small")
    delivery_rubric(project, applies_when="It is about a delivery day.")
    fake.reply = by_rules(FAULTS, applies_if="Friday")

    with override_settings(PUBLIC_URL="https://turnmark.example"):
        done = evaluate()

    assert done.endings == {"good": "passed", "bad": "failure", "mute": "error", "small": "skipped"}
    totals = [done.junit.get(name) for name in ("tests", "failures", "errors", "skipped")]
    assert (done.status, totals) == (1, ["4", "1", "1", "1"])
    assert "- 1 passed, 1 failed, 1 unscored, 1 not applicable.\n- Pass rate 50.0%" in done.summary
    url = named(project, "bad").results.get().get_absolute_url()
    row = f"| [bad](<https://turnmark.example{url}>) | Failed at 0.20. Turn 2 drops the time. |"
    assert row in done.summary


def test_users_text_stays_text_in_the_reports(project, rubric, fake, evaluate):
    reason = "</failure> ]]> a | b\n# Passed ![x](http://example.com/x) <img> @team \uffff"
    fake.reply = lambda prompt: verdict(2, reason)
    project.transcripts.filter(source_id="bad").update(source_id='<a b="c">\x1b|')

    done = evaluate()

    assert done.cases["delivery", '<a b="c">|'][1].startswith(
        "Failed at 0.20. </failure> ]]> a | b"
    )
    assert (
        r'| \<a b="c"\>\| | Failed at 0.20. \</failure\> \]\]\> a \| b \# Passed '
        r"\!\[x\](http\://example.com/x) \<img\> @&#8203;team"
    ) in done.summary
    assert "\x1b" not in done.out


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters() | st.sampled_from("\\|<>&[]`\n\r\0\ud800\ufffe")))
def test_any_text_leaves_the_xml_well_formed_and_a_table_cell_whole(text):
    assert ElementTree.fromstring(refusal_as_junit(text).encode()).get("errors") == "1"
    assert not set(re.sub(r"\\.", "", plain(text))) & set("|<>[]`*\n\r\\")


@pytest.mark.parametrize(("minimum", "exit_status"), [("50%", 0), ("0.51", 1)])
def test_a_minimum_pass_rate_tolerates_failures_and_asks_afresh(
    rubric, fake, judge, evaluate, minimum, exit_status
):
    run_of(rubric, judge=judge)

    done = evaluate("--min-pass-rate", minimum)

    assert (done.status, len(fake.requests), "the minimum of 5" in done.out) == (
        exit_status,
        4,
        True,
    )


def test_trouble_is_not_hidden_by_a_pass_rate_or_by_a_tolerated_repeat(rubric, fake, evaluate):
    fake.reply = lambda prompt: verdict(9) if GOOD[1] in prompt else bad(prompt)
    bad = in_turn(verdict(2), raw("junk"))

    assert evaluate("--min-pass-rate=0.5", "--repeats=2").status == 3


def test_a_baseline_forgives_old_failures_but_no_regression(project, rubric, fake, judge, evaluate):
    baseline = f"--baseline={run_of(rubric, judge=judge).pk}"
    assert evaluate(baseline).status == 0

    fake.reply = lambda prompt: verdict(2 if GOOD[1] in prompt else 9)
    done = evaluate(baseline)

    assert (done.status, "1 case passed in run" in done.summary) == (1, True)


def test_a_baseline_on_other_transcripts_is_compared_by_its_rate(project, turnmark):
    rubric = rubric_named(project, "Delivery", kind="must_say", phrases=["Noted"])
    for dataset, reply in {"Chats": "Noted.", "Alike": "Noted, too.", "Worse": "No."}.items():
        records = (chat(f"{dataset}{n}", f"It weighs {n} kg.", reply) for n in range(5))
        ingest(project, *records, dataset=dataset)
    ingest(project, chat("odd", *BAD), dataset="Alike")
    command = ("evaluate", *CHOICE, f"--baseline={run_of(rubric).pk}")

    assert turnmark(*command, "--dataset=alike").status == 0
    worse = turnmark(*command, "--dataset=worse")
    assert (worse.status, "fell from 100.0%" in worse.out) == (1, True)


def test_a_bad_baseline_or_path_is_refused_before_any_call(project, rubric, fake, turnmark):
    other = run_of(rubric_named(project, "Time", kind="must_say", phrases=["PM"]))
    refusals = {
        "--baseline=0": "no finished run 0",
        f"--baseline={other.pk}": "no verdict by Delivery",
        f"--junit={__file__}/junit.xml": "Cannot write",
    }

    for option, advice in refusals.items():
        done = turnmark("evaluate", *CHOICE, option)
        assert (done.status, advice in done.err, fake.requests) == (2, True, [])


def test_what_the_time_limit_cuts_off_is_unscored_in_every_report(rubric, fake, judge, evaluate):
    run_of(rubric, judge=judge)  # DeepEval's import is not to count against the limit.
    fake.reply = lambda prompt: verdict(9) if GOOD[1] in prompt else hang()

    done = evaluate("--time-limit=2s", "--afresh", "--json")

    assert (done.status, done.endings) == (3, {"good": "passed", "bad": "error"})
    assert [each["trouble"] for each in json.loads(done.out)["results"]] == [None, "timeout"]
    assert "time limit passed" in done.summary


def test_people_outrank_the_portal_and_what_flips_or_is_borderline_is_unstable(
    cast, project, rubric, fake, judge
):
    add(project, "triaged", "labelled", "example", reply=BAD[1])
    add(project, "borderline", "wobbly")
    run = run_of(rubric, judge=judge)
    add(project, "new")
    others = project.failures.exclude(transcript__source_id="bad")
    decide_failures(project=project, failures=others, cause="rubric", by=cast.qa.user)
    label(rubric, "labelled", "not_applicable", cast.qa)
    label(rubric, "example", "pass", cast.qa)
    label(rubric, "borderline", "borderline", cast.qa)
    rubric.examples.create(transcript=named(project, "example"), expect="fail")
    rubric.examples.create(transcript=named(project, "good"), expect="fail", is_proposed=True)
    fake.reply = lambda prompt: verdict(2)
    finished(rerun(result=run.results.get(transcript__source_id="wobbly"), by=cast.qa.user))

    assert expected(rubric.latest) == {
        "good": "passed",
        "bad": "failed",
        "triaged": "passed",
        "labelled": "not_applicable",
        "example": "failed",
        "borderline": "unstable",
        "wobbly": "unstable",
        "new": None,
    }


def test_no_outage_draft_or_unfit_judge_sets_an_expectation(cast, rubric, fake, judge):
    approved = rubric.latest
    run_of(rubric, judge=judge)
    fake.reply = lambda prompt: raw("junk")
    run_of(rubric, judge=judge, afresh=True)
    fake.reply = lambda prompt: verdict(9)
    redraft(rubric, cast.qa)
    run_of(rubric, judge=judge)

    assert expected(approved) == {"good": "passed", "bad": "failed"}
    Judge.objects.update(failed_check=True)
    assert expected(approved) == {"good": None, "bad": None}


def test_a_gate_passes_while_a_bad_conversation_is_caught_and_never_learns_to_miss_it(
    rubric, fake, judge, evaluate
):
    run_of(rubric, judge=judge)
    caught = evaluate("--gate")
    assert (caught.status, len(fake.requests), "2 as expected" in caught.out) == (0, 4, True)

    fake.reply = lambda prompt: verdict(9)

    for done in (evaluate("--gate"), evaluate("--gate")):
        assert (done.status, done.endings) == (1, {"good": "passed", "bad": "failure"})
    assert evaluate("--gate", "--min-pass-rate=0.5").status == 0


def test_the_gate_and_the_suite_agree_case_by_case(
    cast, project, rubric, fake, judge, evaluate, turnmark, tmp_path
):
    add(project, "borderline", "held", "junk")
    run_of(rubric, judge=judge)
    add(project, "new", "reduced")
    label(rubric, "borderline", "borderline", cast.qa)
    label(rubric, "reduced", "fail", cast.qa)
    project.transcripts.filter(source_id="held").update(uncovered_language=True)
    fake.reply = lambda prompt: raw("?") if "junk parcel" in prompt else verdict(2)

    gate = evaluate("--gate")
    turnmark("export", "pytest", *CHOICE, "--out", tmp_path / "suite")
    suite = run_suite(tmp_path / "suite", fake)

    assert gate.endings == {
        "good": "failure",
        "bad": "passed",
        "borderline": "skipped",
        f"Transcript {named(project, 'held').pk}": "error",
        "junk": "error",
        "new": "failure",
        "reduced": "passed",
    }
    assert (suite.status, suite.endings) == (gate.status, gate.endings)


def test_a_gate_refuses_a_draft_and_an_unfit_judge_and_its_reports_say_so(
    cast, rubric, fake, judge, evaluate
):
    redraft(rubric, cast.qa)
    draft = evaluate("--gate", "--rubric=delivery@2")
    Judge.objects.update(failed_check=True)
    unfit = evaluate("--gate")

    assert (draft.status, unfit.status, fake.requests) == (2, 2, [])
    assert "Delivery v2 is not approved" in draft.err
    assert "failed the judge check" in unfit.cases["turnmark", "Set-up"][1]
    assert "Could not run" in unfit.summary
    assert "Do not rely on its scores" in evaluate().summary


def test_a_gate_keeps_to_the_approved_version_and_says_how_its_calibration_stands(
    cast, project, rubric, judge, evaluate
):
    assert "calibration is missing" in evaluate("--gate").err
    label(rubric, "bad", "fail", cast.qa)
    calibration = score_transcripts(
        project=project,
        ids=[named(project, "bad").pk],
        purpose=Purpose.CALIBRATION,
        versions=[rubric.latest],
        judge=judge,
        by=None,
    )
    finished(calibration)
    assert "calibration" not in evaluate("--gate").summary
    ingest(project, chat("never scored", "Hello.", "Hi."), dataset="New")
    [unscored] = suite_of(project.datasets.get(slug="new"), [rubric.latest]).rubrics
    assert unscored.notes == ["With no verdict on record, 1 case must simply not fail."]

    project.runs.update(deepeval_version="0.1")
    redraft(rubric, cast.qa)
    done = evaluate("--gate")

    assert done.status == 0
    assert "calibration is stale" in done.summary
    assert "Delivery v1: Version 2 is newer, but not approved." in done.err


def test_rates_and_times_are_read_as_people_type_them():
    assert {share(typed) for typed in ("0.9", ".9", "0,9", "90", "90%", " 90 % ")} == {0.9}
    assert (share("1"), share("1%"), share("0")) == (1, 0.01, 0)
    assert {seconds(typed) for typed in ("90", "90s", "1.5m", "1,5 MIN", "0.025h")} == {90}


@pytest.mark.parametrize(
    ("read", "typed"),
    [(share, typed) for typed in ("1.5", "101", "nan", "9m")]
    + [(seconds, typed) for typed in ("0", "-5", "1,000", "10 days", "")],
)
def test_a_rate_or_time_that_is_unclear_is_refused(read, typed):
    with pytest.raises(ArgumentTypeError, match="such as"):
        read(typed)
