from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.accounts.access import Ability, ProjectRequest, instance_admin_view, project_view
from portal.audit.models import Entry
from portal.ui.paging import page_of


@project_view(Ability.MANAGE)
def of_project(request: ProjectRequest) -> HttpResponse:
    return _log(request, Entry.objects.filter(project=request.project))


@instance_admin_view
def of_instance(request: HttpRequest) -> HttpResponse:
    return _log(request, Entry.objects.all())


def _log(request: HttpRequest, entries: QuerySet[Entry]) -> HttpResponse:
    page = page_of(request, entries, Entry.objects.select_related("user", "project"))
    return render(request, "audit/log.html", {"page": page})
