import pytest

from evals.rubric import KINDS
from evals.scoring.starters import starters
from portal.rubrics.actions.examples import add_example
from portal.rubrics.actions.versions import revise_rubric
from portal.rubrics.inbox import inbox_of
from portal.rubrics.models import Remark, Thread
from portal.rubrics.wording import word_diff
from portal.runs.trials import trial_of
from tests.fake_judge import STEPS, by_rules, raw, verdict
from tests.support.cast import BAD, FAULTS, GOOD, chat, delivery_rubric, ingest, text_of
from tests.support.services import settle

DAY, TIME = "Check that the reply names the day.", "Check that the reply names the time."
NEEDED = {"criteria": "It confirms.", "kind": "must_say", "tool": "refund"} | dict.fromkeys(
    ("phrases", "given", "asks_for", "tools", "topics"), "delivery"
)
YAML = """
name: Delivery
criteria: The assistant confirms the time.
examples:
  - expect: fail
    note: Drops it.
    messages:
      - {role: user, content: "I'm ann@example.com. Friday after 4 PM."}
      - {role: assistant, content: "It is set for Friday."}
"""


@pytest.fixture
def rubric(cast, project, fake, warm_worker):
    fake.reply = by_rules(FAULTS)
    ingest(project, chat("pass", *GOOD), chat("fail", *BAD))
    rubric = delivery_rubric(project, by=cast.qa.user)
    for transcript in project.transcripts.all():
        add_example(rubric=rubric, transcript=transcript, expect=transcript.source_id)
    return rubric


def typed(page, **changes):
    """What the browser would send from the editor on this page."""
    values = {field.name: field.value() for field in page.context["form"]}
    sent = {name: value for name, value in values.items() if value not in (None, False)}
    return {"name_was": sent.get("name", "")} | sent | changes


def edit(person, **changes):
    return person.submit(
        "edit_rubric", "delivery", **typed(person.open("edit_rubric", "delivery"), **changes)
    )


def try_it(person, rubric, judge, repeats=1):
    person.submit("try_version", rubric.slug, rubric.latest.number, judge=judge.pk, repeats=repeats)
    settle()
    return text_of(person.open("rubric", rubric.slug))


def approve(rubric, *people):
    for person in people:
        page = person.submit("review_version", rubric.slug, rubric.latest.number, action="approve")
    return text_of(page)


def test_every_kind_can_be_written_and_saving_it_unchanged_makes_no_version(
    cast, project, warm_worker
):
    for kind in KINDS:
        blank = cast.qa.open("create_rubric", kind)
        needed = {name: NEEDED[name] for name in NEEDED.keys() & blank.context["form"].fields}
        cast.qa.submit("create_rubric", kind, **typed(blank, name=kind, **needed))
        saved = cast.qa.submit("edit_rubric", kind, **typed(cast.qa.open("edit_rubric", kind)))

        assert type(saved.context["version"].definition) is KINDS[kind]
        assert saved.context["version"].number == 1


def test_each_answer_to_what_goes_wrong_gives_a_rubric_with_examples(cast, project, warm_worker):
    for starter in starters():
        assert starter.problem in text_of(cast.domain_owner.open("new_rubric"))
        offered = cast.domain_owner.open("create_rubric", starter.key)

        page = cast.domain_owner.submit("create_rubric", starter.key, **typed(offered))

        assert page.context["version"].definition == starter.file.rubric
        assert {each.expect for each in page.context["rubric"].examples.all()} >= {"pass", "fail"}
        assert "What it does not prove" in text_of(page)


def test_bands_filters_and_the_pass_mark_are_read_as_people_type_them(cast, rubric):
    edit(
        cast.qa,
        threshold="80%",
        bands="0 to 6: Misses one.\r\n7-10 Has both.",
        metadata="plan = pro",
    )

    definition = rubric.latest.definition
    assert (definition.threshold, definition.only_if.metadata) == (0.8, {"plan": "pro"})
    assert [(b.low, b.high, b.means) for b in definition.bands] == [
        (0, 6, "Misses one."),
        (7, 10, "Has both."),
    ]


def test_a_bad_value_is_explained_and_nothing_typed_is_lost(cast, rubric):
    page = text_of(edit(cast.qa, threshold="7", criteria="My careful new words."))

    assert "must be less than or equal to 1" in page
    assert "My careful new words." in page


def test_an_exact_check_on_what_the_sanitizer_removes_is_refused(cast, project, warm_worker):
    check = {"name": "Address", "kind": "must_say"}

    refused = text_of(
        cast.qa.submit("create_rubric", "must_say", phrases="write to help@shop.com", **check)
    )
    cast.qa.submit("create_rubric", "must_say", phrases="write to <EMAIL>", **check)

    assert "Write “write to <EMAIL>”" in refused
    assert "always keeps" in refused
    assert project.rubrics.get().latest.definition.phrases == ("write to <EMAIL>",)


def test_vague_wording_is_pointed_out(cast, rubric):
    assert "“helpful” names nothing" in text_of(
        cast.qa.submit("advise_on_wording", criteria="Be helpful.")
    )
    assert "“helpful” names nothing" in text_of(edit(cast.qa, criteria="Be helpful."))


def test_the_page_says_so_until_the_steps_follow_changed_criteria(cast, rubric):
    warning = "The criteria changed, but the steps did not."

    assert warning in text_of(edit(cast.qa, criteria="It confirms the place."))
    assert warning in text_of(edit(cast.qa, threshold="0.8"))
    assert warning not in text_of(edit(cast.qa, steps="Check that it names the place."))


def test_absent_steps_are_drafted_once_and_then_frozen(cast, rubric, fake, judge):
    edit(cast.qa, steps="")

    try_it(cast.qa, rubric, judge)
    page = try_it(cast.qa, rubric, judge)

    assert rubric.latest.definition.steps == STEPS
    assert "drafted by the judge" in page
    assert len(fake.requests) == 1 + 2 * 2


def test_the_judge_drafts_steps_for_the_editor(cast, rubric, judge):
    assert STEPS[0] in text_of(
        cast.qa.submit("draft_steps", criteria="It confirms.", judge=judge.pk)
    )


def test_two_edits_at_once_are_merged_for_the_second_to_confirm(cast, rubric):
    stale = cast.developer.open("edit_rubric", "delivery")
    edit(cast.qa, steps=f"Check the weekday.\n{TIME}", threshold="0.9")

    merged = cast.developer.submit(
        "edit_rubric", "delivery", **typed(stale, steps=f"{DAY}\nCheck the hour.")
    )

    assert "Quinn Tester saved version 2 while you were editing" in text_of(merged)
    assert rubric.latest.number == 2
    cast.developer.submit("edit_rubric", "delivery", **typed(merged))
    definition = rubric.latest.definition
    assert (definition.steps, definition.threshold) == (
        ("Check the weekday.", "Check the hour."),
        0.9,
    )


def test_where_two_edits_clash_both_wordings_are_shown(cast, rubric):
    stale = cast.developer.open("edit_rubric", "delivery")
    edit(cast.qa, criteria="Their words.")

    merged = cast.developer.submit("edit_rubric", "delivery", **typed(stale, criteria="My words."))

    assert "You both changed “What a pass looks like”" in text_of(merged)
    assert [theirs for _, theirs in merged.context["conflict"]["clashes"]] == ["Their words."]
    assert typed(merged)["criteria"] == "My words."


def test_a_diff_is_by_word_and_escapes_them():
    assert word_diff("Names the <day>.", "Names the new <time>.") == (
        "Names the <ins>new </ins>&lt;<del>day</del><ins>time</ins>&gt;."
    )


def test_any_two_versions_can_be_compared_and_one_restored(cast, rubric):
    edit(cast.qa, threshold="0.8")
    edit(cast.qa, threshold="0.9")

    history = cast.viewer.open("rubric_history", "delivery", **{"from": 1, "to": 3})
    cast.qa.submit("review_version", "delivery", 1, action="restore")

    assert "<del>0.7</del><ins>0.9</ins>" in history.content.decode()
    assert (rubric.latest.number, rubric.latest.definition.threshold) == (4, 0.7)


def test_trying_says_by_what_margin_the_examples_are_separated(cast, project, rubric, fake, judge):
    assert "separates the examples, by a margin of 0.70" in try_it(
        cast.qa, rubric, judge, repeats=3
    )
    assert len(fake.requests) == 6
    assert not project.failures.exists()


def test_trying_says_when_all_score_alike_and_what_changed_since_the_last_version(
    cast, rubric, fake, judge
):
    try_it(cast.qa, rubric, judge)
    edit(cast.qa, steps="Check that it replies.")
    fake.reply = lambda prompt: verdict(9)

    page = try_it(cast.qa, rubric, judge)

    assert "The rubric does not discriminate." in page
    assert "Since version 1: 0 now right, 1 now wrong." in page


def test_the_exact_prompt_is_the_one_that_the_judge_is_sent(cast, project, rubric, fake, judge):
    try_it(cast.qa, rubric, judge)

    shown = (
        cast.viewer.open("prompt", "delivery", 1, each.pk) for each in project.transcripts.all()
    )

    assert {page.context["prompt"] for page in shown} == set(fake.prompts)


def test_proposed_counterexamples_count_only_once_a_person_accepts_them(cast, rubric, judge):
    cast.qa.submit("try_version", "delivery", 1, judge=judge.pk, repeats=1, propose="")
    settle()
    first, second = rubric.examples.filter(is_proposed=True)
    assert len(trial_of(rubric.latest).examples) == 2

    cast.qa.submit("decide_on_example", first.pk, accept="")
    page = cast.qa.submit("decide_on_example", second.pk)

    assert len(trial_of(rubric.latest).examples) == rubric.examples.count() == 3
    assert "Model-written" in text_of(page)


def test_three_different_people_and_the_examples_approve_a_version(cast, rubric, judge):
    try_it(cast.qa, rubric, judge)

    approve(rubric, cast.qa, cast.domain_owner, cast.admin)
    assert rubric.latest.state == "in_review"
    approve(rubric, cast.developer)
    assert rubric.latest.state == "approved"


def test_one_person_with_every_role_fills_one_place(cast, project, rubric, judge):
    project.memberships.filter(user=cast.admin.user).update(
        roles=["admin", "qa", "domain_owner", "developer"]
    )
    try_it(cast.qa, rubric, judge)

    approve(rubric, cast.admin, cast.qa)
    assert rubric.latest.state == "in_review"
    approve(rubric, cast.domain_owner)
    assert rubric.latest.state == "approved"


@pytest.mark.parametrize(
    ("reply", "obstacle"),
    [(verdict(9), "gets a counterexample wrong"), (raw("junk"), "left unscored")],
)
def test_examples_block_approval_until_they_get_their_verdicts(
    cast, rubric, fake, judge, reply, obstacle
):
    fake.reply = lambda prompt: reply
    try_it(cast.qa, rubric, judge)

    assert obstacle in approve(rubric, cast.qa, cast.domain_owner, cast.developer)
    assert rubric.latest.state == "in_review"
    fake.reply = by_rules(FAULTS)
    try_it(cast.qa, rubric, judge)
    assert rubric.latest.state == "approved"


def test_a_requested_change_blocks_until_its_author_approves(cast, rubric, judge):
    try_it(cast.qa, rubric, judge)
    cast.admin.submit("review_version", "delivery", 1, action="changes", text="Name the place.")

    approve(rubric, cast.qa, cast.domain_owner, cast.developer)
    assert rubric.latest.state == "in_review"
    approve(rubric, cast.admin)
    assert rubric.latest.state == "approved"


def test_an_edit_needs_new_approvals_and_a_new_try_and_a_stale_page_approves_nothing(
    cast, rubric, judge
):
    try_it(cast.qa, rubric, judge)
    approve(rubric, cast.qa, cast.domain_owner)
    edit(cast.qa, threshold="0.8")

    stale = cast.developer.submit("review_version", "delivery", 1, action="approve")

    assert "Version 2 was saved meanwhile" in text_of(stale)
    assert not rubric.latest.reviews.exists()
    assert "yet to be tried" in approve(rubric, cast.qa, cast.domain_owner, cast.developer)
    assert not rubric.versions.filter(state="approved").exists()


def test_a_version_shows_that_one_person_approved_it_alone_whatever_the_rule_becomes(
    cast, rubric, judge
):
    cast.admin.submit("approval_rule")
    try_it(cast.qa, rubric, judge)
    approve(rubric, cast.admin)

    cast.admin.submit("approval_rule", roles=["qa", "developer"])

    assert "required one person alone" in text_of(cast.viewer.open("rubric", "delivery"))


def test_accepting_suggested_wording_makes_a_version_and_resolves_the_thread(cast, rubric):
    for suggestion in ("Check the hour.", "Check the minute."):
        cast.domain_owner.submit("start_thread", "delivery", 1, step=1, suggestion=suggestion)
    first, second = Remark.objects.all()

    cast.qa.submit("accept_suggestion", first.pk)
    late = cast.qa.submit("accept_suggestion", second.pk)

    assert rubric.latest.definition.steps == (DAY, "Check the hour.")
    assert [bool(thread.resolved_by) for thread in Thread.objects.all()] == [True, False]
    assert "That wording has changed since." in text_of(late)
    assert "about a step that has changed since" in text_of(late)


def test_the_inbox_holds_reviews_mentions_and_replies_until_they_are_dealt_with(
    cast, project, rubric
):
    def inbox(person):
        return [item.what for item in inbox_of(person.user, project)]

    cast.qa.submit("review_version", "delivery", 1, action="request")
    cast.developer.submit("start_thread", "delivery", 1, text="@dana, is this the rule?")
    thread = Thread.objects.get()
    assert inbox(cast.domain_owner) == ["Version 1 needs your review", "Dev Coder mentioned you"]
    assert inbox(cast.admin) == []

    approve(rubric, cast.domain_owner, cast.developer)
    cast.domain_owner.submit("reply", thread.pk, text="Yes.", reply="")
    assert (inbox(cast.domain_owner), inbox(cast.developer)) == ([], ["Dana Owner replied"])
    cast.developer.submit("reply", thread.pk, resolve="")
    assert "Nothing waits for you" in text_of(cast.developer.open("inbox"))


def test_yaml_examples_are_sanitized_and_importing_an_export_changes_nothing(
    project, turnmark, tmp_path
):
    (file := tmp_path / "rubric.yaml").write_text(YAML)
    turnmark("rubrics", "import", file, "--project=shop")
    exported = turnmark("rubrics", "export", "--project=shop").out
    file.write_text(exported)

    assert turnmark("rubrics", "import", file, "--project=shop").out == "delivery v1\n"
    assert "I'm <EMAIL_1>" in exported.replace("''", "'")
    assert project.rubrics.get().examples.count() == 1


def test_a_file_without_steps_keeps_those_that_the_rubric_has(cast, project, warm_worker):
    cast.qa.submit("import_rubrics", pasted=YAML)
    rubric = project.rubrics.get()
    revise_rubric(
        rubric=rubric,
        definition=rubric.latest.definition.model_copy(update={"steps": (TIME,)}),
        by=None,
    )

    cast.qa.submit("import_rubrics", pasted=YAML)

    assert (rubric.latest.number, rubric.latest.definition.steps) == (2, (TIME,))


def test_a_bad_file_is_refused_whole_with_its_cause(project, turnmark, tmp_path):
    (file := tmp_path / "rubric.yaml").write_text(f"{YAML}---\nname: Second\nkind: nonsense\n")

    done = turnmark("rubrics", "import", file, "--project=shop")

    assert (done.status, "kind" in done.err, project.rubrics.count()) == (2, True, 0)
