"""One of everything in a project, with the same words in every text that anyone gives."""

import json

from evals.sanitizer.placeholders import Kind
from portal.accounts.actions import invite_member
from portal.api.actions import create_token
from portal.calibration.actions.labelling import create_task, give_label
from portal.calibration.actions.meaning import post_on_case
from portal.modes.jobs import group_failures
from portal.reductions.actions import start_reduction
from portal.rubrics.actions.discussion import start_thread
from portal.rubrics.actions.examples import add_example
from portal.runs.actions import try_examples
from portal.schedules.models import Schedule
from portal.scripts.actions.live import start_live_run, versions_for
from portal.scripts.actions.simulating import start_simulation
from portal.scripts.actions.writing import import_scripts, save_bot
from portal.transcripts.actions import add_comment, annotate_transcript
from portal.triage.actions.queueing import flag_transcript
from portal.workflows.removal import remove_value
from tests.fake_judge import verdict
from tests.support.cast import chat, finished, ingest, rubric_named, run_of
from tests.support.labels import calibrated, import_rows
from tests.support.services import settle


def furnish(project, words, fake, judge, live):
    """Return the id of each. With another first word, it adds one more of everything."""
    name = words.split()[0]
    by = project.memberships.order_by("pk").first().user
    fake.reply, live.adds = lambda prompt: verdict(2, words, [(2, words)]), words
    record = chat(f"a-{name}", f"A heron. {words}", words, scenario=words, **{words: words})
    record["messages"][1]["tool_calls"] = [
        {"function": {"name": words, "arguments": json.dumps([words])}}
    ]
    imported = ingest(project, record, chat(words, words, words), dataset=words, by=by)
    transcript, dataset = imported.arrivals.earliest("transcript").transcript, imported.dataset
    remove_value(transcript=transcript, value="heron", kind=Kind.PERSON, everywhere=False, by=by)
    annotate_transcript(transcript=transcript, tags=[words[:50]], fields={"chatbot_role": words})
    rubric = rubric_named(project, words, criteria=words, steps=[words], policy=words)
    version = rubric.latest
    example = add_example(rubric=rubric, transcript=transcript, expect="fail", note=words)
    start_thread(version=version, text=words, suggestion=words, by=by)
    finished(try_examples(version=version, judge=judge, repeats=1, by=by))
    run = run_of(rubric, judge=judge, dataset=dataset.slug)
    failure = flag_transcript(transcript=transcript, rubric=rubric, turns=[0], note=words, by=by)
    start_reduction(failure=failure, by=by)
    sample = {"size": 2, "labels_per_item": 1, "is_random_sample": True}
    task = create_task(rubric=rubric, dataset=dataset, reviewers=[by], by=by, **sample)
    item = task.items.get(transcript=transcript)
    give_label(item=item, verdict="pass", turns=[1], note=words, by=by)
    post_on_case(rubric=rubric, transcript=transcript, text=words, verdict="pass", by=by)
    cell = '"{}"'.format(words.replace('"', '""'))
    [question] = import_rows(
        project, f"a-{name},,{cell},q{name},{cell}\na-{name},,b,q{name},c\n"
    ).questions
    turns = [{"user": "<ORDER_1> " + words, "never_says": ["order"], "judged": [words]}]
    written = {"name": words, "goal": words, "values": {"ORDER_1": "K-1234"}, "turns": turns}
    scripts = import_scripts(project=project, data=json.dumps(written).encode())
    bot = save_bot(
        project=project,
        bot=None,
        key="k",
        name=words,
        version=words,
        url=f"{live.url}/v1",
        model=words,
    )
    versions = versions_for(scripts=scripts, also=[])
    finished(start_live_run(bot=bot, scripts=scripts, versions=versions, judge=judge, by=by))
    exploring = {"goal": words, "persona": words, "values": {}, "max_turns": 1, "total": 1}
    simulation = start_simulation(bot=bot, judge=judge, by=by, **exploring)
    calibration = calibrated(rubric, judge)
    settle(
        until=lambda: (
            simulation.explorations.exists() and not failure.reductions.filter(state="running")
        )
    )
    while not group_failures():
        pass
    create_token(project=project, name=words, is_ingest_only=False, by=by)
    invite_member(project=project, roles=["qa"], by=by)
    schedule = Schedule.objects.create(project=project, hours=24, is_paused=True, created_by=by)
    schedule.runs.add(run)
    schedule.rubrics.add(rubric)
    rows = {
        "import": imported,
        "transcript": transcript,
        "version": version,
        "example": example,
        "run": run,
        "result": run.results.first(),
        "failure": failure,
        "task": task,
        "item": item,
        "question": question,
        "script": scripts[0],
        "bot": bot,
        "simulation": simulation,
        "calibration": calibration,
        "schedule": schedule,
        "user": by,
        "comment": add_comment(transcript=transcript, turn=0, text=words, by=by),
        "thread": (thread := version.threads.get()),
        "suggestion": thread.remarks.get(),
        "exploration": simulation.explorations.get(),
        "mode": project.modes.first(),
        "token": project.tokens.first(),
        "member": project.memberships.last(),
        "invitation": project.invitations.last(),
        "value": project.removed_values.last(),
    }
    return {kind: row.pk for kind, row in rows.items()} | {"slug": rubric.slug}
