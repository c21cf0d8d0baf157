import csv
import json
import threading
import time
from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from portal.judges.models import Judge
from portal.overview.trend import trend_of
from portal.rubrics.actions.versions import revise_rubric
from portal.runs.actions import rerun, start_run
from portal.runs.reports import reports_of
from portal.schedules.jobs import start_due_runs
from tests.fake_judge import by_rules, in_turn, raw, status, verdict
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
from tests.support.services import settle

EVALUATE = ("evaluate", "--project=shop", "--dataset=chats", "--rubric=delivery")


@pytest.fixture
def rubric(project, fake):
    fake.reply = by_rules(FAULTS, applies_if="Friday")
    refund = chat("refund", "I want my money back.", "Refunded.", scenario="refund")
    ingest(project, chat("good", *GOOD, scenario="day"), chat("bad", *BAD, scenario="time"), refund)
    return delivery_rubric(project, applies_when="The user asks to change a delivery.")


def many(project, count, texts=GOOD, **options):
    records = (chat(f"c{n}", f"{texts[0]} It weighs {n} kg.", texts[1]) for n in range(count))
    ingest(project, *records, **options)


def statuses(run):
    return dict(run.results.values_list("transcript__source_id", "status"))


def begin(rubric, judge, **options):
    dataset = rubric.project.datasets.get(slug="chats")
    return start_run(dataset=dataset, versions=[rubric.latest], judge=judge, by=None, **options)


def test_a_run_from_the_form_scores_each_transcript_and_counts_the_inapplicable_apart(
    cast, rubric, judge
):
    cast.qa.submit(
        "new_run", dataset="chats", versions=[rubric.latest.pk], judge=judge.pk, repeats=1
    )
    run = finished(rubric.project.runs.get())

    assert statuses(run) == {"good": "passed", "bad": "failed", "refund": "not_applicable"}
    page = cast.viewer.open("run", run.pk)
    assert "50% 9% to 91%" in text_of(page)
    assert "Trial" in text_of(page)
    assert [(name, rate.value) for name, rate in page.context["breakdown"]] == [
        ("time", 0),
        ("day", 1),
    ]
    assert reports_of(run)[0].first_turns() == [0, 1]
    assert reports_of(run)[0].distribution()["failed"][2] == 1


def test_the_form_says_beforehand_what_it_will_cost_and_which_fields_are_missing(
    cast, project, rubric, judge
):
    Judge.objects.update(prompt_price=1000, completion_price=0)
    needy = rubric_named(project, "Role", kind="role_adherence")
    chosen = [rubric.latest.pk, needy.latest.pk]

    page = cast.qa.submit("forecast", dataset="chats", versions=chosen, judge=judge.pk, repeats=2)

    forecast = page.context["forecast"]
    assert (forecast.results, forecast.calls) == (12, 6)
    assert float(forecast.cost) == pytest.approx(forecast.prompt_tokens / 1000, rel=0.05)
    assert "Role needs chatbot_role. It is missing from 3 transcripts" in text_of(page)


def test_the_same_judgement_is_not_paid_for_twice(cast, rubric, fake, judge):
    first, second = run_of(rubric, judge=judge), run_of(rubric, judge=judge)

    assert (len(fake.requests), second.prompt_tokens) == (3, 0)
    assert statuses(second) == statuses(first)
    assert f"From run {first.pk}" in text_of(cast.viewer.open("result", second.results.first().pk))


@pytest.mark.parametrize("change", ["afresh", "repeats", "version", "model", "humans"])
def test_anything_else_is_judged_afresh(cast, rubric, fake, judge, change):
    run_of(rubric, judge=judge)
    options = {"afresh": {"afresh": True}, "repeats": {"repeats": 2}}.get(change, {})
    if change == "version":
        stricter = rubric.latest.definition.model_copy(update={"threshold": 0.8})
        revise_rubric(rubric=rubric, definition=stricter, by=None)
    elif change == "model":
        judge.model = "fake-2"
    elif change == "humans":
        cast.admin.submit("settings", score_humans="on")

    second = run_of(rubric, judge=judge, **options)

    assert len(fake.requests) == 3 + second.total


def test_an_unscored_result_is_never_reused_and_can_be_retried_alone(cast, rubric, fake, judge):
    fake.reply = lambda prompt: raw("junk") if "money back" in prompt else verdict(9)
    run_of(rubric, judge=judge)
    second = run_of(rubric, judge=judge)
    assert len(fake.requests) == 4
    fake.reply = lambda prompt: verdict(9)

    cast.qa.submit("control_run", second.pk, retry_unscored="yes")

    assert set(statuses(finished(second)).values()) == {"passed"}
    assert (len(fake.requests), second.done) == (5, 3)


def test_a_wrong_key_stops_the_run_at_once_and_it_can_be_resumed(cast, project, fake, judge):
    many(project, 60)
    fake.reply = lambda prompt: status(401)

    run = run_of(delivery_rubric(project), judge=judge)

    assert (run.state, run.results.count()) == ("stopped", 0)
    assert len(fake.requests) <= judge.concurrency
    assert "refused the API key" in text_of(cast.qa.open("run", run.pk))
    fake.reply = lambda prompt: verdict(9)
    cast.qa.submit("control_run", run.pk)
    assert (finished(run).state, run.results.count()) == ("done", 60)


def test_a_cancelled_run_resumes_where_it_was(cast, project, fake, judge):
    many(project, 60)
    fake.latency = 0.15
    run = begin(delivery_rubric(project), judge)
    settle(until=run.results.exists)
    assert "Scoring" in text_of(cast.viewer.open("run", run.pk))

    cast.qa.submit("control_run", run.pk, cancel="")
    settle()
    assert run.results.count() < 60
    cast.qa.submit("control_run", run.pk)

    assert finished(run).results.filter(status="passed").count() == run.done == 60
    assert len(fake.requests) <= 60 + judge.concurrency


def test_a_run_stops_at_its_spending_cap_and_goes_on_when_that_is_raised(cast, project, judge):
    many(project, 40)
    Judge.objects.update(prompt_price=1000, completion_price=1000)

    run = run_of(delivery_rubric(project), judge=Judge.objects.get(), cap=Decimal(10))

    assert (run.state, "spending cap" in run.problem) == ("stopped", True)
    assert 7 < run.cost <= 10
    cast.qa.submit("control_run", run.pk, cap=100)
    assert (finished(run).state, run.done) == ("done", 40)


def test_a_judges_concurrency_holds_across_runs_and_a_rerun_does_not_wait_for_them(
    project, fake, judge
):
    many(project, 60)
    Judge.objects.update(concurrency=4)
    fake.latency, rubric = 0.1, delivery_rubric(project)
    runs = [begin(rubric, judge, afresh=True) for _ in range(2)]
    settle(until=runs[0].results.exists)

    again = finished(rerun(result=runs[0].results.first(), by=None))

    assert again.done == 3
    assert project.runs.filter(state="running").count() == 2
    settle()
    assert fake.most_at_once == 4


def test_a_judges_requests_a_minute_hold_across_runs(project, fake, judge):
    many(project, 6)
    Judge.objects.update(requests_per_minute=600)
    arrivals, rubric = [], delivery_rubric(project)
    fake.reply = lambda prompt: arrivals.append(time.monotonic()) or verdict(9)

    for _ in range(2):
        begin(rubric, judge, afresh=True)
    settle()

    assert len(arrivals) == 12
    assert max(arrivals) - min(arrivals) > 0.9


def test_a_transcript_deleted_while_it_is_judged_gets_no_result(cast, project, rubric, fake, judge):
    deleted = threading.Event()
    fake.reply = lambda prompt: deleted.wait() and verdict(2)
    run = begin(rubric, judge)
    settle(until=lambda: len(fake.requests) == 3)

    cast.admin.submit("delete_transcripts", query={"q": "money"})
    deleted.set()

    assert statuses(finished(run)) == {"good": "failed", "bad": "failed"}


def test_repeats_count_once_in_the_pass_rate_and_flips_are_listed(cast, project, fake, judge):
    ingest(project, chat("steady", *GOOD), chat("flips", *BAD))
    flipping = in_turn(verdict(9), verdict(2))
    fake.reply = lambda prompt: flipping(prompt) if "set for" in prompt else verdict(9)

    run = run_of(delivery_rubric(project), judge=judge, repeats=2)

    page = cast.viewer.open("run", run.pk, flipping="on")
    assert (page.context["report"].rate.value, page.context["report"].rate.cases) == (0.75, 2)
    assert [str(result.transcript) for result in page.context["page"]] == ["flips", "flips"]


def test_comparing_names_the_regressions_and_the_one_thing_that_differs(cast, project):
    many(project, 6, BAD)
    rubric = rubric_named(project, "Says", kind="must_say", phrases=["Friday"])
    before = run_of(rubric)
    revise_rubric(
        rubric=rubric,
        definition=rubric.latest.definition.model_copy(update={"phrases": ("PM",)}),
        by=None,
    )

    page = text_of(cast.viewer.open("compare_runs", run_of(rubric).pk, **{"with": before.pk}))

    assert "They differ in one thing only: rubrics." in page
    assert "Worse, beyond noise." in page
    assert "6 regressions" in page


def test_runs_on_different_transcripts_are_compared_as_separate_samples(cast, project):
    many(project, 2, GOOD)
    many(project, 2, BAD, dataset="Later")
    rubric = rubric_named(project, "Says", kind="must_say", phrases=["Friday"])
    runs = run_of(rubric), run_of(rubric, dataset="later")

    page = text_of(cast.viewer.open("compare_runs", runs[0].pk, **{"with": runs[1].pk}))

    assert "The pass rate is the same. They scored mostly different transcripts" in page


def test_results_export_as_csv_that_a_spreadsheet_will_not_run(cast, rubric, fake, judge):
    fake.reply = lambda prompt: verdict(2, "=HYPERLINK(1)")

    response = cast.qa.open("export_run", run_of(rubric, judge=judge).pk, "csv")

    rows = list(
        csv.DictReader(b"".join(response.streaming_content).decode("utf-8-sig").splitlines())
    )
    assert [(row["status"], row["reason"]) for row in rows] == [("failed", "'=HYPERLINK(1)")] * 3


def test_evaluate_prints_results_with_evidence_counted_from_0(rubric, fake, turnmark, monkeypatch):
    for name, value in {"URL": fake.url, "MODEL": "from-env", "API_KEY": "sk-env"}.items():
        monkeypatch.setenv(f"TURNMARK_JUDGE_{name}", value)

    done = turnmark(*EVALUATE, "--json")

    bad = next(each for each in json.loads(done.out)["results"] if each["transcript"] == "bad")
    assert (done.status, bad["rubric"], bad["status"], bad["score"]) == (
        1,
        "delivery",
        "failed",
        0.2,
    )
    assert bad["evidence"] == [{"turn": 1, "quote": "set for Friday"}]
    assert (fake.requests[0]["model"], fake.headers[0]["Authorization"]) == (
        "from-env",
        "Bearer sk-env",
    )


@pytest.mark.parametrize(
    ("reply", "exit_status"),
    [
        (verdict(9), 0),
        (verdict(2), 1),
        (status(401), 2),
        (verdict(0, applies=False), 2),
        (raw("junk"), 3),
    ],
)
def test_the_exit_status_tells_quality_from_set_up_and_trouble(
    rubric, fake, judge, turnmark, reply, exit_status
):
    fake.reply = lambda prompt: reply

    assert turnmark(*EVALUATE).status == exit_status


@pytest.mark.parametrize(
    ("argument", "advice"),
    [
        ("--repeats=1", "Set TURNMARK_JUDGE_URL"),
        ("--dataset=chat", "There are: chats."),
        ("--rubric=delivery@4", "versions 1 to 1"),
        ("--judge=nobody", "There is no judge “nobody”"),
    ],
)
def test_bad_usage_says_what_to_do(rubric, turnmark, argument, advice):
    done = turnmark(*EVALUATE, argument)

    assert (done.status, advice in done.err) == (2, True)


def next_turn(project):
    project.schedules.update(due_at=timezone.now() - timedelta(days=3))
    start_due_runs()
    settle()


def test_a_schedule_samples_only_what_is_new(cast, project):
    many(project, 9)
    rubric = rubric_named(project, "Says", kind="must_say", phrases=["PM"])

    cast.qa.submit("new_schedule", rubrics=[rubric.pk], sample_size=4, hours=24)
    settle()
    next_turn(project)
    assert "No new transcripts had come in." in text_of(cast.viewer.open("schedules"))
    ingest(project, chat("new", *BAD))
    next_turn(project)
    start_due_runs()

    assert [(run.subject, run.done) for run in project.runs.all()] == [
        ("1 of 1 new transcripts", 1),
        ("4 of 9 new transcripts", 4),
    ]
    assert project.failures.get().transcript.source_id == "new"


def test_a_dataset_on_a_schedule_is_judged_afresh_and_shows_the_drift(
    cast, project, rubric, fake, judge
):
    dataset = project.datasets.get()
    cast.qa.submit(
        "new_schedule",
        dataset=dataset.pk,
        rubrics=[rubric.pk],
        judge=judge.pk,
        sample_size=1,
        hours=24,
    )
    settle()
    fake.reply = lambda prompt: verdict(9)

    next_turn(project)

    [(_, _, drift)] = cast.viewer.open("schedules").context["schedules"]
    assert drift.series[0].values == [50, 100]


def test_the_trend_follows_the_conversations_dates_and_the_bots_version(project):
    ingest(
        project,
        chat("a", *GOOD, date="2026-05-01T10:00:00Z", bot_version="1"),
        chat("b", *GOOD, date="2026-05-02T10:00:00Z", bot_version="2"),
        chat("c", *BAD, date="2026-05-02T11:00:00Z", bot_version="2"),
    )
    rubric = rubric_named(project, "Says", kind="must_say", phrases=["PM"])
    run_of(rubric)
    run_of(rubric)

    trend = trend_of(rubric.latest)

    assert [series.name for series in trend.series] == ["Bot 1", "Bot 2"]
    assert trend.rows == [("01 May 2026", 100, None), ("02 May 2026", None, 50)]
