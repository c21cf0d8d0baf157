import json

import pytest
from django.core.exceptions import ValidationError

from portal.rubrics.actions.versions import revise_rubric
from portal.runs.actions import resume_run
from portal.scripts.actions.writing import import_scripts, save_bot
from portal.scripts.models import Exploration
from portal.transcripts.queries import listed
from tests.fake_bot import SCRIPT
from tests.fake_judge import by_rules, verdict
from tests.support.cast import (
    chat,
    delivery_rubric,
    finished,
    ingest,
    rubric_named,
    run_of,
    text_of,
)
from tests.support.services import settle
from tests.support.suite import run_suite

JUDGED = SCRIPT + b"    judged: [invents no constraint, suits the diet]\n"


@pytest.fixture
def bot(project, live):
    import_scripts(project=project, data=SCRIPT)
    return save_bot(
        project=project,
        bot=None,
        key="sk-bot",
        name="Cook",
        version="1",
        url=f"{live.url}/v1",
        model="m",
        timeout=1,
    )


@pytest.fixture
def play(turnmark, bot):
    def run(*flags):
        done = turnmark("evaluate", "--project=shop", "--bot=cook", "--gate", "--json", *flags)
        done.results = json.loads(done.out)["results"]
        return done

    return run


def test_a_forgetful_bot_is_caught_at_its_fourth_reply_and_passes_once_mended(
    cast, project, live, play
):
    caught = play()
    live.memory = 9
    mended = play("--bot-version=2")

    assert (caught.status, mended.status) == (1, 0)
    assert caught.results[0]["evidence"] == [{"turn": 7, "quote": "steak"}]
    assert live.headers[0]["Authorization"] == "Bearer sk-bot"
    after, before = project.runs.all()
    compared = cast.viewer.open("compare_runs", after.pk, **{"with": before.pk}).context
    assert ("Bot version", "1", "2") in compared["aspects"]
    assert len(compared["sections"][0][0].fixes) == 1


def test_the_rubrics_that_score_scripts_cannot_be_reworded(cast, project, play):
    play()
    builtin = project.rubrics.get()
    other = delivery_rubric(project).latest.definition

    with pytest.raises(ValidationError, match="built in"):
        revise_rubric(rubric=builtin, definition=other, by=None)
    assert "This rubric is built in" in text_of(cast.qa.get(builtin.get_absolute_url()))


def test_the_bot_gets_the_test_value_and_its_replies_are_sanitized(project, live, play):
    live.adds = " Order K-999111 is for priya.r@example.com."

    play()

    assert "K-204817" in live.requests[0]["messages"][0]["content"]
    assert project.transcripts.get().turns[1].content == (
        "I have found order <ORDER_1>. Order <ORDER_2> is for <EMAIL_1>."
    )


def test_a_script_that_fails_again_joins_its_item_and_undoes_its_fix(cast, project, play):
    play()
    item = project.failures.get()
    cast.qa.submit("decide_failure", item.pk, cause="response")
    cast.qa.submit("fix_failure", item.pk)

    play()

    again = project.failures.get()
    assert (again.pk, again.state, again.is_regression) == (item.pk, "failed", True)
    assert again.result.run == project.runs.first()


@pytest.mark.parametrize("trouble", ["slow", "down", "html", "shape"])
def test_a_bots_trouble_is_no_verdict_and_is_played_again_on_request(project, live, play, trouble):
    live.trouble = trouble

    done = play()

    assert (done.status, done.results[0]["trouble"]) == (3, "bot_trouble")
    assert "Secret" not in done.out
    live.trouble, live.memory = None, 9
    resume_run(run=(run := project.runs.get()), retry_unscored=True)
    assert (finished(run).results.get().status, project.failures.count()) == ("passed", 0)


def test_each_sentence_is_judged_alone_and_rubrics_apply_to_the_whole(project, fake, judge, play):
    import_scripts(project=project, data=JUDGED)
    rubric_named(project, "Soup", kind="must_say", phrases=["soup"]).versions.update(
        state="approved"
    )
    fake.reply = lambda prompt: verdict(2 if "suits the diet" in prompt else 10, "It is meat.")

    results = {each["rubric"]: each for each in play("--rubric=soup").results}

    judged = results["scripts-judged-expectations"]
    assert (judged["score"], judged["evidence"], len(fake.requests)) == (
        0.2,
        [{"turn": 7, "quote": ""}],
        2,
    )
    assert "suits the diet" in judged["reason"]
    assert results["soup"]["status"] == "passed"
    assert not any("204817" in prompt for prompt in fake.prompts)


def test_any_json_bot_keeps_its_own_session_and_text_stays_text(cast, project, live, play, bot):
    form = {
        "name": "Cook",
        "version": "1",
        "url": f"{live.url}/chat/",
        "timeout": 5,
        "request": '{"input": {"text": "{{message}}"}, "session": "{{session}}"}',
        "reply_path": "out[0].text",
        "session_path": "id",
        "key_header": "X-Key",
    }
    assert cast.admin.submit("edit_bot", bot.pk, **form).status_code == 403
    cast.operator.submit("edit_bot", bot.pk, **form)
    import_scripts(project=project, data=SCRIPT.replace(b"And a drink?", b'a", "x":"{{session}}'))

    assert play().status == 1

    assert (list(live.sessions), live.sessions["s0"][2]) == (["s0"], 'a", "x":"{{session}}')
    assert "X-Key" not in live.headers[0]


def test_the_exported_suite_plays_the_live_bot(project, live, bot, fake, turnmark, tmp_path):
    import_scripts(project=project, data=JUDGED)
    turnmark(
        "export", "pytest", "--project=shop", "--bot=cook", "--out", folder := tmp_path / "suite"
    )

    caught = run_suite(folder, fake)
    live.memory = 9

    assert (caught.status, "turn 8" in caught.out) == (1, True), caught.out
    assert len(live.requests) == 4
    assert run_suite(folder, fake).status == 0
    assert "sk-bot" not in (folder / "bot.json").read_text()


def test_a_failure_becomes_a_script_that_asks_for_its_test_values(cast, project, fake, judge):
    ingest(
        project,
        chat(
            "a",
            "Move order 88213345.",
            "Which day?",
            "Friday",
            "It is set for Friday.",
            "Bye",
            "Bye",
        ),
    )
    fake.reply = by_rules({"set for Friday": "It drops the time."})
    run_of(delivery_rubric(project), judge=judge)
    query = {"failure": project.failures.get().pk}

    form = cast.qa.open("new_script", **query).context["form"]
    typed = {"name": "Move", "goal": "Move it."} | {
        name: [step.get(name, "") for step in form.steps]
        for name in ("user", "says", "never_says", "judged")
    }
    refused = cast.qa.submit("new_script", query=query, values="ORDER_1 = ", **typed)
    cast.qa.submit("new_script", query=query, values="ORDER_1 = 555", **typed)

    assert "Give a test value for <ORDER_1>" in text_of(refused)
    first, last = project.scripts.get().definition.turns
    assert (first.user, last.judged) == (
        "Move order <ORDER_1>.",
        ("The assistant confirms the day and the time.",),
    )


def test_an_edit_never_overwrites_one_that_was_not_seen(cast, project, bot):
    script = project.scripts.get()
    typed = {"name": "Diet", "user": "Hi", "says": "", "never_says": "", "judged": "", "base": 1}

    cast.qa.submit("script", script.pk, goal="First", **typed)
    second = cast.developer.submit("script", script.pk, goal="Second", **typed)

    assert "goal: First" in text_of(second)
    assert (project.scripts.get().definition.goal, second.context["form"]["goal"].value()) == (
        "First",
        "Second",
    )


@pytest.mark.parametrize("is_met", [True, False])
def test_a_simulated_user_explores_and_only_an_unmet_goal_waits(
    cast, project, live, bot, fake, judge, is_met
):
    live.adds = " It is for priya.r@example.com."
    fake.reply = lambda p: verdict(
        9 if is_met else 2, "No dish." if "Checker" in p else "My order is <ORDER_1>."
    )
    asked = {"goal": "Get a dish", "persona": "Terse", "values": "ORDER_1 = K-204817"}

    cast.qa.submit("new_simulation", bot=bot.pk, judge=judge.pk, max_turns=3, total=2, **asked)
    settle()

    simulation = project.simulations.get()
    assert (simulation.problem, simulation.met, len(live.requests)) == (
        "",
        *((2, 2) if is_met else (0, 6)),
    )
    assert "K-204817" in live.requests[0]["messages"][0]["content"]
    assert not any("204817" in prompt or "priya" in prompt for prompt in fake.prompts)
    assert (Exploration.objects.count(), listed(project).count()) == (0 if is_met else 2, 0)
    for kept, dropped in [] if is_met else [simulation.explorations.all()]:
        cast.qa.submit("change_simulation", simulation.pk, discard=dropped.pk)
        draft = cast.qa.open("new_script", transcript=kept.transcript_id).context["form"].initial
        assert (draft["values"], project.transcripts.count()) == ({"<ORDER_1>": "K-204817"}, 1)
