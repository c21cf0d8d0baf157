from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from portal.accounts.access import Ability, ProjectRequest, instance_admin_view, project_view
from portal.scripts.actions.writing import delete_bot, save_bot
from portal.scripts.forms import BotForm
from portal.ui.forms import posted, reporting_to


@project_view(Ability.VIEW)
def bots(request: ProjectRequest) -> HttpResponse:
    return render(request, "scripts/bots.html", {"bots": request.project.bots.all()})


@project_view(Ability.MANAGE)
@instance_admin_view
def edit(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    project = request.project
    bot = get_object_or_404(project.bots, pk=pk) if pk else None
    if bot and "delete" in request.POST:
        delete_bot(bot=bot)
        return redirect("bots", project.slug)
    form = BotForm(posted(request), initial=vars(bot) if bot else None)
    if form.is_valid():
        with reporting_to(form):
            save_bot(project=project, bot=bot, **form.cleaned_data)
            return redirect("bots", project.slug)
    context = {"form": form, "title": bot or "Add a bot", "button": "Save", "bot": bot}
    return render(request, "scripts/bot.html", context)
