from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from portal.accounts.access import SignedInRequest
from portal.accounts.queries import may_create_projects
from portal.sample.actions import create_sample


@require_POST
def sample(request: SignedInRequest) -> HttpResponse:
    if not may_create_projects(request.user):
        raise PermissionDenied("Only admins can create projects.")
    return redirect(create_sample(by=request.user))
