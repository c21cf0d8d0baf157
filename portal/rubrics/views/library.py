"""A project's rubrics as a whole: the list, the inbox, files and the approval rule."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.rubrics import queries
from portal.rubrics.actions.files import import_rubrics, parse_rubrics
from portal.rubrics.actions.versions import set_approval_rule
from portal.rubrics.forms import ApprovalRuleForm, FileForm
from portal.rubrics.inbox import inbox_of
from portal.rubrics.views.lookups import rubric_or_404
from portal.transcripts.sanitizing import sanitize_in_worker
from portal.ui.downloads import as_attachment
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import reporting
from portal.ui.templatetags.ui import counted
from portal.workflows.approval import approve_if_ready


@project_view(Ability.VIEW)
def rubrics(request: ProjectRequest) -> HttpResponse:
    listed = [
        (each, queries.version_in_force(each)) for each in queries.with_versions(request.project)
    ]
    return render(request, "rubrics/list.html", {"rubrics": listed})


@project_view(Ability.VIEW)
def inbox(request: ProjectRequest) -> HttpResponse:
    return render(request, "rubrics/inbox.html", {"inbox": inbox_of(request.user, request.project)})


@project_view(Ability.REVIEW)
@never_cache
def import_file(request: ProjectRequest) -> HttpResponse:
    form = FileForm(posted(request), request.FILES or None)
    if form.is_valid():
        with reporting_to(form):
            versions = import_rubrics(
                project=request.project,
                files=parse_rubrics(form.content),
                sanitize=sanitize_in_worker,
                by=request.user,
            )
            messages.success(request, f"Imported {counted(len(versions), 'rubric')}.")
            if len(versions) == 1:
                return redirect(versions[0].rubric)
            return redirect("rubrics", request.project.slug)
    return render(request, "rubrics/import.html", {"form": form})


@project_view(Ability.REVIEW)
def export(request: ProjectRequest, slug: str | None = None) -> HttpResponseBase:
    project = request.project
    chosen = [rubric_or_404(request, slug)] if slug else project.rubrics.filter(is_retired=False)
    with reporting(request):
        response = HttpResponse(queries.as_yaml(project, chosen), "application/yaml; charset=utf-8")
        return as_attachment(response, f"{slug or 'rubrics'}.yaml")
    return redirect("rubrics", project.slug)


@project_view(Ability.MANAGE)
def approval_rule(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = ApprovalRuleForm(
        posted(request), initial={"roles": queries.approval_rule(project).roles}
    )
    if form.is_valid():
        set_approval_rule(project=project, **form.cleaned_data)
        for rubric in project.rubrics.all():
            approve_if_ready(rubric=rubric)
        messages.success(request, "Saved. Versions that are approved already stay so.")
        return redirect("approval_rule", project.slug)
    return render(request, "rubrics/approval_rule.html", {"form": form})
