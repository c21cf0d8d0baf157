from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.transcripts import actions
from portal.transcripts.forms import SettingsForm
from portal.ui.forms import posted


@project_view(Ability.MANAGE)
def settings(request: ProjectRequest) -> HttpResponse:
    form = SettingsForm(posted(request), project=request.project)
    if form.is_valid():
        actions.change_settings(
            project=request.project,
            fields=form.filled_fields(),
            score_humans=form.cleaned_data["score_humans"],
            retention_days=form.cleaned_data["retention_days"],
        )
        messages.success(request, "Saved the settings.")
        return redirect("settings", request.project.slug)
    return render(request, "transcripts/settings.html", {"form": form})
