from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evals.scripts import files
from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.runs.models import Purpose
from portal.scripts import queries
from portal.scripts.actions import writing
from portal.scripts.actions.live import start_live_run, versions_for
from portal.scripts.forms import PlayForm, ScriptForm, UploadForm
from portal.scripts.models import Script
from portal.transcripts.models import Transcript
from portal.transcripts.queries import settings_of
from portal.transcripts.views.single import lookup
from portal.triage.actions.sightings import record_items_seen
from portal.triage.views.place import failure_or_404
from portal.ui.downloads import as_attachment
from portal.ui.forms import posted, reporting_to
from portal.ui.templatetags.ui import counted


@project_view(Ability.VIEW)
def scripts(request: ProjectRequest) -> HttpResponse:
    project = request.project
    context = {
        "scripts": project.scripts.all(),
        "runs": project.runs.filter(purpose=Purpose.LIVE)[:5],
    }
    return render(request, "scripts/list.html", context)


def _origin(request: ProjectRequest) -> tuple[Transcript | None, dict[str, Any]]:
    """The transcript that a new script starts from, and its draft."""
    failure, number = None, request.GET.get("transcript", "")
    if request.GET.get("failure", "").isdecimal():
        failure = failure_or_404(request, int(request.GET["failure"]))
        record_items_seen(user=request.user, failures=[failure])
        number = str(failure.regression_case_id or failure.transcript_id)
    if not number.isdecimal():
        return None, {}
    if settings_of(request.project).holds(source := lookup(request, number)):
        messages.error(request, "That transcript is held until someone reviews its redaction.")
        return None, {}
    return source, queries.draft_from(source, failure)


@project_view(Ability.VIEW)
def write(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    project = request.project
    script = get_object_or_404(project.scripts, pk=pk) if pk else None
    if request.method == "POST" or not script:
        require(request, Ability.REVIEW)
    source, start = (
        (None, script.stored | {"base": script.revision}) if script else _origin(request)
    )
    form, theirs = ScriptForm(posted(request), start=start), ""
    if form.is_valid():
        with reporting_to(form):
            if not script:
                writing.create_script(project=project, definition=form.definition, source=source)
            elif not writing.edit_script(
                script=script, definition=form.definition, base=form.cleaned_data["base"] or 0
            ):
                theirs = files.dump([script.definition])
                form.data = request.POST.dict() | {"base": script.revision}
                raise ValidationError(
                    "Someone saved this script meanwhile. Theirs is below. Save to replace it."
                )
            messages.success(request, f"Saved {form.definition.name}.")
            return redirect("scripts", project.slug)
    return render(request, "scripts/write.html", {"form": form, "script": script, "theirs": theirs})


@project_view(Ability.REVIEW)
@require_POST
def delete(request: ProjectRequest, pk: int) -> HttpResponse:
    writing.delete_script(script=get_object_or_404(request.project.scripts, pk=pk))
    return redirect("scripts", request.project.slug)


@project_view(Ability.REVIEW)
def upload(request: ProjectRequest) -> HttpResponse:
    form = UploadForm(posted(request), request.FILES or None)
    if form.is_valid():
        with reporting_to(form):
            imported = writing.import_scripts(
                project=request.project, data=form.cleaned_data["file"].read()
            )
            messages.success(request, f"Imported {counted(len(imported), 'script')}.")
            return redirect("scripts", request.project.slug)
    context = {"form": form, "title": "Import scripts", "button": "Import"}
    return render(request, "scripts/form.html", context)


@project_view(Ability.REVIEW)
def export(request: ProjectRequest) -> HttpResponseBase:
    text = files.dump(script.definition for script in request.project.scripts.all())
    return as_attachment(HttpResponse(text, content_type="application/yaml"), "scripts.yaml")


@project_view(Ability.REVIEW)
def play(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = PlayForm(posted(request), project=project, initial={"scripts": project.scripts.all()})
    if form.is_valid():
        with reporting_to(form):
            chosen: list[Script] = list(form.cleaned_data.pop("scripts"))
            versions = versions_for(scripts=chosen, also=form.cleaned_data.pop("also"))
            return redirect(
                start_live_run(
                    scripts=chosen, versions=versions, by=request.user, **form.cleaned_data
                )
            )
    context = {"form": form, "title": "Play scripts", "button": "Play", "needs_bot": True}
    return render(request, "scripts/form.html", context)
