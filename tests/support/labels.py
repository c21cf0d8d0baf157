"""Parcels whose weight is the score that the fake judge gives, and whose truth is in their id."""

import re
from io import BytesIO

from portal.calibration.actions.calibrating import start_calibration
from portal.calibration.actions.importing import import_labels
from portal.calibration.actions.labelling import create_task
from portal.calibration.actions.meaning import interpret_question
from tests.fake_judge import verdict
from tests.support.cast import chat, finished

HEADER = "conversation_id,turn,rater,question,value\n"


def parcels(*, bad, good):
    return [
        chat(f"{truth}-{n}", f"It weighs {score} kg.", f"That makes {n} boxes.")
        for truth, scores in (("fail", bad), ("pass", good))
        for n, score in enumerate(scores)
    ]


def by_weight(prompt):
    score = int(re.search(r"It weighs (\d+)", prompt)[1])
    return verdict(score, "It is judged by its weight.", [(2, "That makes")])


def truth_of(transcript):
    return transcript.source_id.partition("-")[0]


def import_rows(project, rows, **options):
    return import_labels(project=project, file=BytesIO((HEADER + rows).encode()), **options)


def label_truthfully(rubric, **meaning):
    """Fails are labelled on the reply, and passes as a whole."""
    rows = "".join(
        f"{each.source_id},{'1' * (truth_of(each) == 'fail')},{rater},truth,{truth_of(each)}\n"
        for each in rubric.project.transcripts.all()
        for rater in ("ann", "bo")
    )
    [question] = import_rows(rubric.project, rows).questions
    verdicts = {"pass": "pass", "fail": "fail"}
    interpret_question(question=question, rubric=rubric, verdicts=verdicts, **meaning)


def task_for(rubric, *people, size=100, labels_per_item=2):
    return create_task(
        rubric=rubric,
        dataset=rubric.project.datasets.get(),
        size=size,
        reviewers=[each.user for each in people],
        labels_per_item=labels_per_item,
        is_random_sample=True,
        by=people[0].user,
    )


def label_next(person, task, verdict=None, **data):
    """Return the item that they were given, or None."""
    if item := person.open("label", task.pk).context.get("item"):
        verdict = verdict or truth_of(item.transcript)
        person.submit("label", task.pk, item=item.pk, verdict=verdict, **data)
    return item


def calibrated(rubric, judge, repeats=1):
    return finished(start_calibration(version=rubric.latest, judge=judge, repeats=repeats, by=None))
