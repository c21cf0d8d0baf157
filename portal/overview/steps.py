"""The next useful thing to do in a project."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.urls import reverse

from portal.accounts.access import Ability, abilities_of
from portal.accounts.models import Project, User
from portal.calibration.queries import open_tasks, uncalibrated
from portal.judges.actions import usable_judges
from portal.rubrics.queries import approval_rule, runnable_versions
from portal.runs.queries import evaluations
from portal.transcripts import queries as transcripts
from portal.ui.templatetags.ui import counted


@dataclass(frozen=True)
class Step:
    title: str
    why: str
    button: str
    url: str


def next_steps(project: Project, user: User) -> Iterator[Step]:
    """Most pressing first."""

    def page(name: str, **query: str) -> str:
        return reverse(name, args=[project.slug], query=query)

    if not transcripts.listed(project).exists():
        why = "Personal data is removed before anything is stored."
        yield Step("Import some conversations", why, "Import", page("new_import"))
        return
    ran = set(evaluations(project).values_list("versions", flat=True))
    if held := transcripts.held(project).count():
        why = "No judge or export sees them until someone has checked for personal data."
        yield Step(f"Review {counted(held, 'held transcript')}", why, "Review", page("redaction"))
    elif not (ran or project.transcripts.exclude(reviewed_at=None).exists()):
        why = "Read the least certain few for personal data, before a judge sees any."
        yield Step("Check the redaction", why, "Review", page("redaction"))
    for task in open_tasks(project, user):
        why = "You see no judge's or colleague's verdict, so yours can measure the judge."
        yield Step(f"Label for “{task.question}”", why, "Label", task.get_absolute_url())
    if waiting := project.failures.filter(decided_at=None).count():
        why = "Read each reason beside its evidence, and say what caused it."
        yield Step(f"Triage {counted(waiting, 'failure')}", why, "Open the queue", page("triage"))
    if not (versions := runnable_versions(project)):
        why = "A rubric checks one thing that the bot must, or must not, do."
        yield Step("Write a rubric", why, "New rubric", page("new_rubric"))
        return
    judge = usable_judges().first()
    if not judge and any(version.definition.needs_judge for version in versions):
        why = (
            "Some rubrics need a model to read conversations: a hosted one, or one on this machine."
        )
        yield Step("Set up a judge", why, "Judges", reverse("judges"))
    ready = (v for v in versions if v.pk not in ran and (judge or not v.definition.needs_judge))
    if version := next(ready, None):
        url = page("new_run", rubric=version.rubric.slug)
        yield Step(f"Run “{version.rubric}”", "It has not scored a dataset yet.", "New run", url)
    if draft := next((version for version in versions if not version.is_approved), None):
        needed = len(approval_rule(project).roles)
        if project.memberships.count() < needed and Ability.MANAGE in abilities_of(user, project):
            why = f"A rubric needs the approval of {needed} people, each in a role of their own."
            yield Step("Invite your colleagues", why, "Members", page("members"))
        why = "Until its examples get their verdicts and reviewers approve it, its runs are trials."
        yield Step(f"Agree on “{draft.rubric}”", why, "Open it", draft.rubric.get_absolute_url())
    if run := evaluations(project).exclude(judge=None).select_related("judge").first():
        judge = run.judge
    if judge:
        judged = [version for version in versions if version.definition.needs_judge]
        if version := next(iter(uncalibrated(judged, judge)), None):
            why = "Compare the judge with people, and choose its pass mark from that."
            url = reverse("rubric_labels", args=[project.slug, version.rubric.slug])
            yield Step(f"Calibrate “{version.rubric}”", why, "Calibration", url)
    if ran and not project.schedules.exists():
        why = "Score a sample of each new import, and watch the trend here."
        yield Step("Put your rubrics on a schedule", why, "New schedule", page("new_schedule"))
    yield Step(
        "Import newer conversations", "Duplicates are skipped.", "Import", page("new_import")
    )
