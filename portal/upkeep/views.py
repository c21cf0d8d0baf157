from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.accounts.access import instance_admin_view
from portal.upkeep import health
from portal.work.models import Queue, Task


@login_not_required
def alive(request: HttpRequest) -> HttpResponse:
    return HttpResponse("ok", content_type="text/plain")


@login_not_required
def ready(request: HttpRequest) -> HttpResponse:
    said = " ".join(health.problems())
    return HttpResponse(said or "ok", content_type="text/plain", status=503 if said else 200)


@instance_admin_view
def status(request: HttpRequest) -> HttpResponse:
    context = {
        "problems": health.problems(),
        "queues": list(map(health.status_of, Queue)),
        "troubled": Task.objects.filter(attempts__gt=1)[:20],
    }
    return render(request, "upkeep/status.html", context)
