"""What waits for one member."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.utils.text import Truncator

from portal.accounts.models import Project, User
from portal.accounts.queries import roles_of
from portal.rubrics.approvals import approvals_in
from portal.rubrics.models import Rubric, State, Thread


@dataclass(frozen=True)
class Item:
    rubric: Rubric
    what: str
    url: str
    quote: str = ""


def inbox_of(user: User, project: Project) -> list[Item]:
    return [*_reviews(user, project), *_threads(user, project)]


def _reviews(user: User, project: Project) -> Iterator[Item]:
    roles = roles_of(user, project)
    active = project.rubrics.filter(is_retired=False, versions__state=State.IN_REVIEW).distinct()
    latest = (rubric.latest for rubric in active.prefetch_related("versions"))
    in_review = [version for version in latest if version.state == State.IN_REVIEW]
    for version, approvals in approvals_in(project, in_review).items():
        rubric, url = version.rubric, version.rubric.get_absolute_url()
        if approvals.wait_for(user, roles):
            yield Item(rubric, f"Version {version.number} needs your review", url)
        if version.author_id == user.pk:
            for review in approvals.objections:
                yield Item(rubric, f"{review.reviewer} requested changes", url)


def _threads(user: User, project: Project) -> Iterator[Item]:
    rubrics = project.rubrics.filter(is_retired=False)
    threads = Thread.objects.filter(version__rubric__in=rubrics, resolved_by=None)
    threads = threads.select_related("version__rubric__project")
    for thread in threads.prefetch_related("remarks__author", "remarks__mentions"):
        remarks = list(thread.remarks.all())
        answered = max((n for n, each in enumerate(remarks, 1) if each.author == user), default=0)
        unread = remarks[answered:]
        if calling := [each for each in unread if user in each.mentions.all()]:
            remark, verb = calling[-1], "mentioned you"
        elif unread and (answered or thread.version.author_id == user.pk):
            remark, verb = unread[-1], "replied" if answered else "commented on your version"
        else:
            continue
        quote = Truncator(remark.text or remark.suggestion).chars(160)
        yield Item(
            thread.version.rubric, f"{remark.author} {verb}", thread.get_absolute_url(), quote
        )
