from collections.abc import Iterable
from itertools import takewhile

from django.core.exceptions import ValidationError
from django.db.models import Count, Prefetch, Q, QuerySet, prefetch_related_objects

from evals import rubric_file
from evals.conversation import Conversation
from portal.accounts.models import Project
from portal.accounts.names import find_by_name
from portal.rubrics.models import ApprovalRule, Example, Rubric, Version
from portal.transcripts.queries import settings_of


def approval_rule(project: Project) -> ApprovalRule:
    return ApprovalRule.objects.get_or_create(project=project)[0]


def with_versions(project: Project) -> QuerySet[Rubric]:
    count = Count("examples", filter=Q(examples__is_proposed=False))
    rubrics = (
        project.rubrics.filter(is_builtin=False)
        .annotate(example_count=count)
        .prefetch_related("versions")
    )
    return rubrics.order_by("is_retired", "name")


def version_named(project: Project, name: str) -> Version:
    """`slug` is the rubric's latest version, and `slug@2` its second."""
    slug, _, number = name.rpartition("@")
    if not (slug and number.removeprefix("v").isdecimal()):
        return find_by_name(project.rubrics.all(), name).latest
    rubric = find_by_name(project.rubrics.all(), slug)
    if version := rubric.versions.filter(number=number.removeprefix("v")).first():
        return version
    raise ValidationError(f"{rubric} has versions 1 to {rubric.latest.number}.")


def version_in_force(rubric: Rubric) -> Version:
    """The latest approved version or, until there is one, the latest draft."""
    return next((each for each in rubric.versions.all() if each.is_approved), rubric.latest)


def in_use(project: Project) -> QuerySet[Rubric]:
    """Those that people wrote, and have not retired."""
    return project.rubrics.filter(is_retired=False, is_builtin=False)


def runnable_versions(project: Project) -> list[Version]:
    rubrics = in_use(project).prefetch_related("versions")
    pairs = ((version_in_force(rubric), rubric.latest) for rubric in rubrics)
    return [version for pair in pairs for version in dict.fromkeys(pair)]


def steps_lag_behind(version: Version) -> bool:
    """Whether the criteria have changed since the steps, which alone reach the judge, last did."""
    steps, criteria = version.stored.get("steps"), version.stored.get("criteria")
    if not steps or version.steps_were_drafted:
        return False
    earlier = version.rubric.versions.filter(number__lt=version.number)
    alike = list(takewhile(lambda each: each.stored.get("steps") == steps, earlier))
    return bool(alike) and bool(alike[-1].stored.get("criteria") != criteria)


def examples_of(rubric: Rubric) -> QuerySet[Example]:
    return rubric.examples.select_related("transcript").defer("transcript__search_text")


def accepted_examples(rubric: Rubric) -> QuerySet[Example]:
    return examples_of(rubric).filter(is_proposed=False)


def as_yaml(project: Project, rubrics: Iterable[Rubric]) -> str:
    settings = settings_of(project)
    files, written = [], [each for each in rubrics if not each.is_builtin]
    accepted = Example.objects.filter(is_proposed=False).select_related("transcript").order_by("pk")
    prefetch_related_objects(written, "versions", Prefetch("examples", accepted))
    for rubric in written:
        examples = rubric.examples.all()
        if any(settings.holds(example.transcript) for example in examples):
            raise ValidationError(f"An example of {rubric} needs a redaction review first.")
        in_file = tuple(map(_in_file, examples))
        files.append(rubric_file.RubricFile(rubric.name, rubric.latest.definition, in_file))
    if not files:
        raise ValidationError("There are no rubrics to export.")
    return rubric_file.dump(files)


def _in_file(example: Example) -> rubric_file.Example[Conversation]:
    return rubric_file.Example(
        expect=example.expect,  # type: ignore[arg-type]
        conversation=example.conversation,
        note=example.note,
        evidence=tuple(example.evidence_turns),
        model_written=example.is_model_written,
    )
