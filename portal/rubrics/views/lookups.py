from django.shortcuts import get_object_or_404

from portal.accounts.access import ProjectRequest
from portal.rubrics.models import Rubric, Version


def rubric_or_404(request: ProjectRequest, slug: str) -> Rubric:
    return get_object_or_404(request.project.rubrics, slug=slug)


def version_or_404(request: ProjectRequest, slug: str, number: int | None) -> Version:
    rubric = rubric_or_404(request, slug)
    return rubric.latest if number is None else get_object_or_404(rubric.versions, number=number)
