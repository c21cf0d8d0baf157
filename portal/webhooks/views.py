from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.links import shareable_url
from portal.ui.forms import posted
from portal.webhooks import actions
from portal.webhooks.forms import AddressForm
from portal.webhooks.models import Webhook

SHOWN_MESSAGES = 10


@project_view(Ability.MANAGE)
@never_cache
def webhook(request: ProjectRequest) -> HttpResponse:
    project, secret = request.project, ""
    if "test" in request.POST:
        actions.send_greeting(project=project)
        messages.success(request, "A test is on its way.")
        return redirect(request.path)
    if request.method == "POST" and not request.user.is_instance_admin:
        raise PermissionDenied("Only an instance administrator sets where Turnmark sends anything.")
    if "remove" in request.POST:
        actions.remove_webhook(project=project)
        return redirect(request.path)
    form = AddressForm(posted(request))
    if form.is_valid():
        site = shareable_url(request, "/").removesuffix("/")
        secret = actions.set_webhook(project=project, site=site, **form.cleaned_data)
        form = AddressForm()
    webhook = Webhook.objects.filter(project=project).first()
    sent = webhook.messages.all()[:SHOWN_MESSAGES] if webhook else []
    context = {"form": form, "webhook": webhook, "secret": secret, "sent": sent}
    return render(request, "webhooks/webhook.html", context)
