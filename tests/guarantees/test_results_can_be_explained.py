"""Promise 3. Whatever changes afterwards, a result says what produced it."""

import json

from evals.scoring import DEEPEVAL_VERSION
from portal.datasets.actions import delete_dataset
from portal.judges.actions import save_endpoint
from portal.rubrics.actions.versions import revise_rubric
from portal.transcripts.actions import change_settings
from tests.fake_judge import in_turn, verdict
from tests.support.cast import BAD, chat, delivery_rubric, ingest, text_of
from tests.support.site import sharing_our_data


def test_a_result_outlives_its_rubric_its_judge_its_dataset_and_the_projects_fields(
    cast, project, fake, judge, tmp_path
):
    ingest(project, chat("a", *BAD))
    change_settings(project=project, fields={"scenario": "A delivery is moved."})
    rubric = delivery_rubric(project, sees=["scenario"])
    fake.reply = in_turn(*(verdict(score, f"Reason {score}.") for score in (2, 3, 8)))
    installation = sharing_our_data(tmp_path)
    done = installation.run(
        "evaluate",
        "--project=shop",
        "--dataset=chats",
        "--rubric=delivery",
        "--repeats=3",
        "--json",
    )
    installation.close()

    reworded = rubric.latest.definition.model_copy(update={"steps": ("Check something else.",)})
    revise_rubric(rubric=rubric, definition=reworded, by=None)
    save_endpoint(judge=judge, name="Fake", url=fake.url, model="fake-2", key="", concurrency=1)
    change_settings(project=project, fields={"scenario": "Another story."})
    delete_dataset(dataset=project.datasets.get())

    run = project.runs.get()
    assert sorted(each["score"] for each in json.loads(done.stdout)["results"]) == [0.2, 0.3, 0.8]
    assert (run.revision, run.judge_settings["concurrency"], run.results.count()) == (1, 8, 3)
    result = run.results.get(score=0.2)
    usage = result.value.usage
    assert min(usage.prompt_tokens, usage.completion_tokens, usage.seconds) > 0
    page = text_of(cast.viewer.open("result", result.pk))
    for fact in (
        "Reason 2.",
        "names the day",
        "fake-1",
        "Chats, revision 1",
        DEEPEVAL_VERSION,
        "json_schema",
    ):
        assert fact in page
    shown = cast.viewer.open("prompt", "delivery", 1, result.transcript_id, result=result.pk)
    assert shown.context["prompt"] == fake.prompts[0]
    assert "sk-secret" not in page + done.stdout
