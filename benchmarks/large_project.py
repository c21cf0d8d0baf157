"""One of everything, and then a large dataset with three runs, their failures and labels."""

from io import BytesIO
from itertools import cycle, islice
from pathlib import Path

from django.db import connection

from benchmarks.harness import wait_for
from evals.conversation import Conversation
from evals.readers import Found, read
from portal.accounts.models import Project, User
from portal.calibration.actions.calibrating import start_calibration
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.labelling import create_task
from portal.calibration.actions.meaning import interpret_question
from portal.datasets.actions import add_to_dataset
from portal.datasets.queries import members
from portal.judges.actions import save_endpoint
from portal.modes.queries import ungrouped
from portal.runs.actions import start_run
from portal.transcripts.models import Transcript
from tests.fake_bot import FakeBot
from tests.fake_judge import FakeJudge
from tests.support.cast import rubric_named
from tests.support.furnishing import furnish

LARGE = "large"  # The dataset's name, and the last rubric's.
PHRASES = {
    "apologises": ["sorry"],
    "hedges": ["unfortunately", "unable"],
    LARGE: ["hotel", "flight", "restaurant", "movie"],
}
LABELS = "conversation_id,turn,rater,question,value\n" + "".join(
    f"c{n},,r{rater},tone,{n * rater % 3}\n" for n in range(1000) for rater in range(3)
)


def fill(project: Project, file: Path, size: int) -> dict[str, object]:
    """Return the id of a row of each kind: one of the large dataset's, where it has any."""
    with FakeJudge() as fake, FakeBot() as bot:
        judge = save_endpoint(judge=None, name="Fake", url=fake.url, model="fake", key="")
        ids = furnish(project, "Small", fake, judge, bot)
    user = User.objects.get()
    dataset = add_to_dataset(
        project=project, name=LARGE, transcripts=store(project, file, size), description="", by=user
    )
    drawn = {"transcripts": members(dataset), "size": 1000, "description": "", "by": user}
    add_to_dataset(project=project, name="sample", **drawn)
    for name, phrases in PHRASES.items():
        rubric = rubric_named(project, name, kind="must_not_say", phrases=phrases)
        run = start_run(dataset=dataset, versions=[rubric.latest], judge=None, by=user)
    sample = {"size": 2000, "labels_per_item": 1, "is_random_sample": True}
    task = create_task(rubric=rubric, dataset=dataset, reviewers=[user], by=user, **sample)
    [question] = import_labels(project=project, file=BytesIO(LABELS.encode())).questions
    verdicts = {"0": "pass", "1": "fail", "2": "fail"}
    interpret_question(question=question, rubric=rubric, verdicts=verdicts, rater_rule="majority")
    calibration = start_calibration(version=rubric.latest, judge=None, repeats=1, by=user)
    wait_for(lambda: not project.runs.filter(state="running"), every=2)
    wait_for(lambda: not ungrouped().exists(), every=2)
    connection.cursor().execute("VACUUM ANALYZE")
    failure = project.failures.filter(rubric=rubric).last()
    rows = {"run": run, "task": task, "question": question, "calibration": calibration}
    rows |= {"failure": failure, "result": failure.result, "transcript": failure.transcript}
    rows["mode"] = failure.member.mode
    return ids | {kind: row.pk for kind, row in rows.items()} | {"slug": LARGE}


def store(project: Project, file: Path, size: int):
    """The public conversations go in as they are, since importing is not what is timed."""
    with file.open("rb") as stream:
        raws = [each.conversation for each in read([stream]) if isinstance(each, Found)]
    small = project.transcripts.latest("pk").pk
    conversations = (
        Conversation(id=f"c{n}", turns=raw.turns, metadata=raw.metadata)
        for n, raw in enumerate(islice(cycle(raws), size))
    )
    while rows := [Transcript(project=project, conversation=c) for c in islice(conversations, 500)]:
        Transcript.objects.bulk_create(rows)
    return project.transcripts.filter(pk__gt=small)
