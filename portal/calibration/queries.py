from collections.abc import Sequence
from typing import Any, Literal

from django.db.models import (
    Exists,
    F,
    Func,
    IntegerField,
    OuterRef,
    Q,
    QuerySet,
    Subquery,
    Sum,
)
from django.db.models.functions import Least, Now

from evals.verdicts import Verdict
from portal.accounts.models import Project, User
from portal.calibration.findings import Findings
from portal.calibration.models import Item, Label, Question, Reviewer, Sighting, Task
from portal.calibration.panel import Panel
from portal.calibration.staleness import changes_since, may_answer_another_policy
from portal.judges.models import Judge
from portal.rubrics.models import Rubric, Version
from portal.runs.models import Purpose, Run, State
from portal.transcripts.models import Transcript


def settled_verdicts(rubric: Rubric) -> dict[int, Verdict]:
    """People's verdict on each transcript that has a settled or undisputed one. Never unsure."""
    return Panel(rubric).verdicts


def wanted_from(user: User) -> QuerySet[Item]:
    """The items that lack this person's label, and have room for it."""
    labels = _labels_of_item()
    holders = Reviewer.objects.filter(item=OuterRef("pk"), held_until__gt=Now()).exclude(user=user)
    taken = Item.objects.alias(taken=_count(labels) + _count(holders))
    return taken.filter(~Exists(labels.filter(user=user)), taken__lt=F("task__labels_per_item"))


def _labels_of_item() -> QuerySet[Label]:
    return Label.objects.filter(
        question=OuterRef("task__question"), transcript=OuterRef("transcript")
    )


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.order_by().values(n=Func("pk", function="COUNT")), IntegerField())


def labels_in(task: Task) -> QuerySet[Label]:
    return task.question.labels.filter(transcript__in=task.items.values("transcript"))


def with_progress(tasks: QuerySet[Task]) -> list[tuple[Task, int, int]]:
    """Each with how many labels it has, and how many it asks for."""
    most, items = (
        F("task__labels_per_item"),
        Item.objects.filter(task__in=tasks).values_list("task"),
    )
    sums = items.annotate(
        done=Sum(Least(_count(_labels_of_item()), most, output_field=IntegerField())),
        total=Sum(most),
    )
    found = {task: (done, total) for task, done, total in sums}
    return [(task, *found.get(task.pk, (0, 0))) for task in tasks]


def live_tasks(project: Project) -> QuerySet[Task]:
    tasks = Task.objects.filter(question__project=project, question__rubric__is_retired=False)
    return tasks.select_related("question__project", "question__rubric")


def open_tasks(project: Project, user: User) -> list[Task]:
    own = live_tasks(project).filter(reviewers__user=user)
    return list(own.filter(Exists(wanted_from(user).filter(task=OuterRef("pk")))))


def wording_of(question: Question) -> Version:
    """What raters read: the latest version, unless that may be another policy."""
    known = question.versions.all()[0]
    latest = known.rubric.latest
    return known if may_answer_another_policy(question, latest) else latest


def random_sample_of(rubric: Rubric) -> set[int]:
    """The labelled transcripts that were drawn at random from ordinary traffic."""
    drawn = Item.objects.filter(task__question__rubric=rubric, task__is_random_sample=True)
    imported = Label.objects.filter(question__rubric=rubric, question__is_random_sample=True)
    return {
        pk
        for rows in (drawn, imported)
        for pk in rows.values_list("transcript", flat=True).distinct()
    }


def has_seen_a_verdict(user: User, rubric: Rubric, transcript: Transcript) -> bool:
    """On the conversation in any of its forms. An example's verdict is there for all to read."""
    sightings = Sighting.objects.filter(Q(rubric=rubric) | Q(question__rubric=rubric), user=user)
    in_family = Q(transcript__family=transcript.family)
    return sightings.filter(in_family).exists() or rubric.examples.filter(in_family).exists()


def questions_in_doubt(version: Version) -> list[Question]:
    """Those with labels that were given before an edit which may have changed the policy."""
    answered = version.rubric.questions.filter(
        Exists(Label.objects.filter(question=OuterRef("pk")))
    )
    questions = answered.prefetch_related("versions")
    return [each for each in questions if may_answer_another_policy(each, version)]


def calibrations_of(rubric: Rubric) -> QuerySet[Run]:
    return _calibrations().filter(versions__rubric=rubric)


def _calibrations() -> QuerySet[Run]:
    runs = Run.objects.filter(purpose=Purpose.CALIBRATION)
    return runs.select_related("judge", "project").prefetch_related("versions")


def findings_of(calibration: Run, panel: Panel) -> Findings:
    """At the latest version's pass mark, if nothing else about it has changed."""
    [calibrated], latest = calibration.versions.all(), panel.rubric.latest
    is_stale = changes_since(calibration, latest, calibration.judge)
    return Findings(calibration, calibrated if is_stale else latest, panel)


def current_calibration(version: Version, judge: Judge | None) -> Run | None:
    """With no judge in view, as for cases that none has scored yet, any judge's will do."""
    has_labels = Label.objects.filter(question__rubric=version.rubric).exists()
    if not has_labels or questions_in_doubt(version):
        return None
    done = calibrations_of(version.rubric).filter(state=State.DONE)
    return next((run for run in done if not changes_since(run, version, judge or run.judge)), None)


def calibration_standing(
    version: Version, judge: Judge | None
) -> Literal["current", "stale", "missing"]:
    if not calibrations_of(version.rubric).filter(state=State.DONE).exists():
        return "missing"
    return "current" if current_calibration(version, judge) else "stale"


def uncalibrated(versions: Sequence[Version], judge: Judge | None) -> list[Version]:
    """Those that no finished calibration speaks for."""
    runs = _calibrations().filter(versions__rubric__in=[each.rubric_id for each in versions])
    done = list(runs.filter(state=State.DONE))
    return [
        version
        for version in versions
        if all(
            run.versions.all()[0].rubric_id != version.rubric_id
            or changes_since(run, version, judge)
            for run in done
        )
    ]


def review_set(version: Version, judge: Judge | None) -> set[int]:
    """The transcripts that the current calibration, or else the latest, finds unfit for a gate."""
    done = calibrations_of(version.rubric).filter(state=State.DONE)
    run = current_calibration(version, judge) or done.first()
    return Findings(run, version, Panel(version.rubric)).review_set if run else set()
