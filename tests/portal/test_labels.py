import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from evals.sanitizer.placeholders import Kind
from portal.calibration.models import Label
from portal.calibration.queries import settled_verdicts
from portal.rubrics.actions.versions import revise_rubric
from portal.workflows.removal import remove_value
from tests.support.cast import BAD, GOOD, chat, delivery_rubric, ingest, text_of
from tests.support.labels import HEADER, import_rows, label_next, parcels, task_for


@pytest.fixture
def rubric(project):
    ingest(project, *parcels(bad=[2], good=[8, 9]))
    return delivery_rubric(project)


def on_screen(person, task):
    return person.open("label", task.pk).context.get("item")


def test_people_get_different_items_until_one_walks_away(cast, rubric):
    people = (cast.qa, cast.developer, cast.domain_owner, cast.admin)
    task = task_for(rubric, *people, labels_per_item=1)

    *items, none = (on_screen(each, task) for each in people)
    assert (len(set(items)), none, on_screen(cast.qa, task)) == (3, None, items[0])

    task.reviewers.filter(user=cast.qa.user).update(
        held_until=timezone.now() - timedelta(seconds=1)
    )
    assert (on_screen(cast.admin, task), on_screen(cast.qa, task)) == (items[0], None)


def test_each_item_gets_its_number_of_labels_from_different_people(cast, rubric):
    people = (cast.qa, cast.developer, cast.domain_owner)
    task = task_for(rubric, *people)

    while any([label_next(each, task) for each in people]):  # noqa: C419 (each must have a turn)
        pass

    assert [each.labels.count() for each in rubric.project.transcripts.all()] == [2, 2, 2]
    assert "People agree" in text_of(cast.viewer.open("rubric_labels", "delivery"))


def test_undo_gives_back_the_item_with_what_was_typed(cast, rubric):
    task = task_for(rubric, cast.qa, labels_per_item=1)
    item = label_next(cast.qa, task, "borderline", turns="2", note="Half right")
    assert Label.objects.get().evidence_turns == [1]

    page = cast.qa.submit("label", task.pk, undo="")

    assert (page.context["item"], Label.objects.count()) == (item, 0)
    assert page.context["form"].initial == {"turns": [1], "note": "Half right"}


def test_a_refused_or_repeated_label_is_never_called_saved(cast, rubric):
    task = task_for(rubric, cast.qa, labels_per_item=1)
    item = on_screen(cast.qa, task)

    refused = cast.qa.submit("label", task.pk, item=item.pk, verdict="fail", turns="9", note="Kept")
    label_next(cast.qa, task, "pass")
    repeated = cast.qa.submit("label", task.pk, item=item.pk, verdict="fail")

    assert "only 2 turns" in text_of(refused)
    assert 'value="Kept"' in refused.content.decode()
    assert "Saved" not in text_of(refused) + text_of(repeated)
    assert Label.objects.get().value == "pass"


def test_a_disagreement_is_settled_and_the_labels_stay(cast, rubric):
    task = task_for(rubric, cast.qa, cast.developer, size=1)
    pk = label_next(cast.qa, task, "pass", note="Fine by me").transcript_id
    label_next(cast.developer, task, "fail")
    assert "not settled" in text_of(cast.qa.open("rubric_labels", "delivery"))
    assert "Fine by me" in text_of(cast.developer.open("disputes", "delivery"))
    assert cast.viewer.submit("labelled_case", "delivery", pk, verdict="fail").status_code == 403

    page = cast.domain_owner.submit("labelled_case", "delivery", pk, verdict="fail", text="Late.")

    assert "have settled every case" in text_of(page)
    assert settled_verdicts(rubric) == {pk: "fail"}
    assert "has been discussed" in text_of(cast.qa.submit("label", task.pk, undo=""))
    assert sorted(Label.objects.values_list("value", flat=True)) == ["fail", "pass"]


@pytest.mark.parametrize(("answer", "counted"), [("same", 1), ("changed", 0)])
def test_new_criteria_ask_whether_the_policy_changed_and_new_steps_do_not(
    cast, rubric, answer, counted
):
    def revise(**changes):
        definition = rubric.latest.definition.model_copy(update=changes)
        revise_rubric(rubric=rubric, definition=definition, by=None)
        return cast.qa.open("rubric_labels", "delivery").context["is_in_doubt"]

    item = label_next(cast.qa, task_for(rubric, cast.qa, size=1, labels_per_item=1))
    assert not revise(steps=("Check the day.",), threshold=0.5)
    assert revise(criteria="The assistant confirms only the day.")

    page = cast.qa.submit("rule_on_policy", "delivery", version=3, **{answer: ""})

    [(task, done, _)] = page.context["tasks"]
    assert not page.context["is_in_doubt"]
    assert (done, len(settled_verdicts(rubric)), Label.objects.count()) == (counted, counted, 1)
    assert task.items.get().transcript == item.transcript


def test_removing_a_value_rewrites_the_notes_and_keeps_the_label(cast, project):
    ingest(project, chat("a", "Ask for the heron.", "I will."))
    task = task_for(delivery_rubric(project), cast.qa, labels_per_item=1)
    item = label_next(cast.qa, task, "fail", note="It forgot the heron.")

    remove_value(
        transcript=item.transcript,
        value="heron",
        kind=Kind.PERSON,
        everywhere=False,
        by=cast.qa.user,
    )

    assert list(Label.objects.values_list("value", "note")) == [
        ("fail", "It forgot the <PERSON_1>.")
    ]


def test_an_import_reports_what_it_cannot_place_and_keeps_the_rest(cast, project):
    ingest(project, chat("ann@example.com", *GOOD), chat("twice", *GOOD), chat("b", *GOOD))
    ingest(project, chat("twice", *BAD), dataset="Later")
    rows = (
        "ann@example.com,1,r,q,ok\ntwice,,r,q,ok\ngone,,r,q,ok\nb,2,r,q,ok\nb,,r,q,ok\nb,,R,Q,no\n"
    )

    file = SimpleUploadedFile("labels.csv", (HEADER + rows).encode())
    receipt = cast.qa.submit("import_labels", file=file).context["receipt"]

    assert (receipt.imported, [*receipt.unmatched], [*receipt.ambiguous]) == (
        1,
        ["gone"],
        ["twice"],
    )
    assert [each.position for each in receipt.rejected] == ["row 5", "row 7"]
    assert import_rows(project, rows, dataset=project.datasets.get(slug="later")).imported == 1
    assert set(Label.objects.values_list("is_blind", flat=True)) == {None}


def test_importing_again_corrects_a_label_in_any_letter_case(rubric, project):
    import_rows(project, "pass-0,,Ann,Tone,Good\npass-1,,Ann,Tone,Bad\n")
    import_rows(project, "pass-1,,ANN,tone,GOOD\n")

    assert list(Label.objects.values_list("rater", "value")) == [("Ann", "Good")] * 2


@pytest.mark.parametrize(
    ("raters", "turns", "expected"),
    [
        ("unanimous", "worst", []),
        ("majority", "worst", ["fail"]),
        ("majority", "last", ["pass"]),
        ("strictest", "last", ["fail"]),
    ],
)
def test_imported_values_count_only_as_a_person_says(cast, project, raters, turns, expected):
    ingest(project, chat("a", *GOOD, *GOOD))
    rubric = delivery_rubric(project)
    said = {1: ("fail", "fail", "pass"), 3: ("pass", "pass", "fail")}
    rows = "".join(f"a,{t},r{n},delivery,{v}\n" for t in said for n, v in enumerate(said[t]))
    [question] = import_rows(project, rows).questions
    meaning = {"rubric": rubric.pk, "value0": "fail", "value1": "pass"}

    assert set(cast.qa.submit("question", question.pk, **meaning).context["form"].errors) == {
        "rater_rule",
        "turn_rule",
    }
    assert settled_verdicts(rubric) == {}
    cast.qa.submit("question", question.pk, rater_rule=raters, turn_rule=turns, **meaning)
    assert list(settled_verdicts(rubric).values()) == expected


def test_the_commands_import_and_measure(rubric, turnmark, tmp_path):
    file = tmp_path / "labels.csv"
    said = {"fail-0": "XX", "pass-0": "OO", "pass-1": "OT"}
    rows = "".join(f"{id},,r{n},Tone,{v}\n" for id in said for n, v in enumerate(said[id]))
    file.write_text(HEADER + rows + "pass-0,,r0,Alone,1\nnobody,,r0,Tone,O\n")

    def agreement(*flags):
        return json.loads(turnmark("labels", "agreement", "--project=shop", "--json", *flags).out)

    done = turnmark("labels", "import", file, "--project=shop")

    assert (done.status, done.out) == (0, "7 imported, 1 unmatched, 0 ambiguous, 0 rejected\n")
    assert "“nobody” (1 row)" in done.err
    tone = agreement("--question=tone")
    assert (tone["alpha_nominal"], tone["alpha_ordinal"]) == (pytest.approx(6 / 11), None)
    assert (tone["diagnosis"], agreement("--question=alone")["diagnosis"]) == (
        "not_settled",
        "unknown",
    )
    assert agreement("--question=tone", "--scale=o,t,x")["alpha_ordinal"] == pytest.approx(7 / 9)
    file.write_text("id,score\n1,2\n2,3\n")
    assert turnmark("labels", "import", file, "--project=shop").status == 2
