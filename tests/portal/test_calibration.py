import pytest

from portal.calibration.queries import calibration_standing, review_set
from portal.judges.models import Judge
from portal.rubrics.actions.versions import revise_rubric
from portal.runs.models import Run
from tests.fake_judge import in_turn, raw, verdict
from tests.support.cast import delivery_rubric, ingest, run_of, text_of
from tests.support.labels import by_weight, calibrated, import_rows, label_truthfully, parcels


@pytest.fixture
def labelled(project, fake):
    def prepare(*, bad=(2, 3) * 10, good=(6, 8) * 10, **meaning):
        fake.reply = by_weight
        ingest(project, *parcels(bad=bad, good=good))
        label_truthfully(rubric := delivery_rubric(project), **meaning)
        return rubric

    return prepare


def test_a_mark_in_the_gap_is_recommended_tested_on_the_other_half_and_adopted(
    cast, project, judge, labelled
):
    rubric = labelled()
    run = calibrated(rubric, judge, repeats=2)

    page = cast.qa.open("calibration", run.pk)

    findings = page.context["findings"]
    best, now = findings.recommendation, findings.performance
    assert "well separated" in text_of(page)
    assert (now.catches.passed, now.wrong_flags.passed, now.wrong_flags.cases) == (20, 10, 20)
    assert (best.mark, best.catches.value, best.wrong_flags.value) == (0.45, 1, 0)
    assert best.catches.cases + len(findings.sample.tuning.bad) == 20
    assert findings.evidence_rate.value == 1
    assert not project.failures.exists()
    assert "labels have changed" in text_of(cast.qa.submit("act_on_calibration", run.pk, mark=0.9))

    cast.qa.submit("act_on_calibration", run.pk, mark=0.45)

    assert (rubric.latest.definition.threshold, rubric.latest.state) == (0.45, "in_review")
    assert calibration_standing(rubric.latest, judge) == "current"


@pytest.mark.parametrize(
    ("scores", "said"),
    [
        ({"bad": [9] * 20, "good": [9, 10] * 10}, "Everything scores high"),
        ({"bad": [2, 8] * 10, "good": [2, 8] * 10}, "no better than chance"),
        ({"bad": [2], "good": [8] * 20}, "about 10 more bad conversations"),
    ],
)
def test_a_diagnosis_comes_in_place_of_a_mark(cast, judge, labelled, scores, said):
    page = cast.qa.open("calibration", calibrated(labelled(**scores), judge).pk)

    assert said in text_of(page)
    assert page.context["findings"].recommendation is None


def test_no_mark_is_recommended_while_people_disagree(cast, project, judge, labelled):
    rubric = labelled()
    import_rows(project, "".join(f"pass-{n},,bo,truth,fail\n" for n in range(10)))

    page = cast.qa.open("calibration", calibrated(rubric, judge).pk)

    assert "not settled" in text_of(page)
    assert page.context["findings"].recommendation is None


def test_each_figure_opens_its_cases_and_a_wrong_one_becomes_an_example(cast, judge, labelled):
    rubric = labelled(bad=[2] * 20 + [9] * 6)
    run = calibrated(rubric, judge)

    def listed(**query):
        return [case for case, *_ in cast.qa.open("calibration", run.pk, **query).context["cases"]]

    assert [len(listed(show=name, mark=0.5)) for name in ("caught", "missed", "flagged")] == [
        20,
        6,
        0,
    ]
    case = next(each for each in listed(show="missed") if each.is_held_back)

    cast.qa.submit("act_on_calibration", run.pk, example=case.id)

    example = rubric.examples.get()
    assert (example.transcript_id, example.expect, example.evidence_turns) == (case.id, "fail", [1])
    assert case.id not in {each.id for each in listed(show="held-back")}


def test_only_a_stable_case_with_a_margin_is_fit_for_a_gate(cast, project, fake, judge, labelled):
    rubric = labelled(bad=[2, 5], good=[7, 9, 1])
    wavering = in_turn(verdict(2), verdict(8))
    fake.reply = lambda p: (
        raw("junk") if "1 kg" in p else (wavering if "5 kg" in p else by_weight)(p)
    )

    run = calibrated(rubric, judge, repeats=2)

    unfit = project.transcripts.filter(pk__in=review_set(rubric.latest, judge))
    assert sorted(map(str, unfit)) == ["fail-1", "pass-0", "pass-2"]
    assert "in no figure: 1 conversation" in text_of(cast.qa.open("calibration", run.pk))


@pytest.mark.parametrize("cause", ["the rubric's steps", "the judge", "DeepEval's version"])
def test_a_calibration_goes_stale_and_its_mark_cannot_be_adopted(cast, judge, labelled, cause):
    rubric = labelled()
    run = calibrated(rubric, judge)

    if "steps" in cause:
        definition = rubric.latest.definition.model_copy(update={"steps": ("Check it.",)})
        revise_rubric(rubric=rubric, definition=definition, by=None)
    elif "judge" in cause:
        Judge.objects.update(model="fake-2")
    else:
        Run.objects.update(deepeval_version="4.0.0")

    assert f"Stale: {cause} changed" in text_of(cast.qa.open("rubric_labels", "delivery"))
    assert "Calibrate the latest" in text_of(
        cast.qa.submit("act_on_calibration", run.pk, mark=0.45)
    )


@pytest.mark.parametrize("is_random_sample", [True, False])
def test_a_random_sample_corrects_a_runs_pass_rate(cast, judge, labelled, is_random_sample):
    rubric = labelled(is_random_sample=is_random_sample)
    calibrated(rubric, judge)

    context = cast.viewer.open("run", run_of(rubric, judge=judge).pk).context

    corrected = context["correction"] and context["correction"].estimate.value
    assert (context["report"].rate.value, corrected) == (0.25, 0.5 if is_random_sample else None)


def test_a_judge_at_chance_gets_no_corrected_rate(cast, judge, labelled):
    rubric = labelled(bad=[2, 8] * 5, good=[2, 8] * 5, is_random_sample=True)
    calibrated(rubric, judge)

    assert "no corrected pass rate" in text_of(cast.qa.open("run", run_of(rubric, judge=judge).pk))
