from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from portal.accounts import actions, links, queries
from portal.accounts.access import (
    Ability,
    ProjectRequest,
    SignedInRequest,
    instance_admin_view,
    project_view,
)
from portal.accounts.forms import DeleteProjectForm, ProjectForm, RolesForm, SignUpForm
from portal.accounts.models import Role, User
from portal.ui.forms import posted, reporting_to
from portal.ui.notices import reporting
from portal.ui.paging import page_of


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    if not (invitation := queries.invitation_for(token)):
        return render(request, "accounts/expired.html", status=404)
    signed_in = request.user if isinstance(request.user, User) else None
    form = SignUpForm(None if signed_in else posted(request))
    if request.method == "POST" and (signed_in or form.is_valid()):
        user = signed_in or form.new_user()
        with reporting(request):
            actions.accept_invitation(invitation=invitation, user=user)
            login(request, user)
            return redirect(invitation.project or "home")
    return render(request, "accounts/join.html", {"invitation": invitation, "form": form})


def home(request: SignedInRequest) -> HttpResponse:
    may_create = queries.may_create_projects(request.user)
    form = ProjectForm(posted(request))
    if form.is_valid():
        if not may_create:
            raise PermissionDenied("Only admins can create projects.")
        with reporting_to(form):
            return redirect(actions.create_project(by=request.user, **form.cleaned_data))
    context = {
        "projects": queries.projects_of(request.user),
        "form": form,
        "may_create": may_create,
    }
    return render(request, "accounts/home.html", context)


@project_view(Ability.MANAGE)
def members(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = RolesForm(posted(request))
    link = None
    if form.is_valid():
        path = actions.invite_member(project=project, by=request.user, **form.cleaned_data)
        link = links.shareable_url(request, path)
    context = {
        "form": form,
        "link": link,
        "is_local": links.is_local(links.shareable_url(request, "/")),
        "roles": Role.choices,
        "memberships": project.memberships.select_related("user").order_by("user__name"),
        "invitations": queries.open_invitations().filter(project=project).order_by("-pk"),
    }
    return render(request, "accounts/members.html", context)


@project_view(Ability.MANAGE)
@require_POST
def change_roles(request: ProjectRequest, pk: int) -> HttpResponse:
    membership = get_object_or_404(request.project.memberships, pk=pk)
    form = RolesForm(request.POST)
    with reporting(request):
        if "remove" in request.POST:
            actions.change_roles(membership=membership, roles=[])
            messages.success(request, f"{membership.user} is no longer a member.")
        elif form.is_valid():
            actions.change_roles(membership=membership, **form.cleaned_data)
            messages.success(request, f"Saved the roles of {membership.user}.")
        else:
            messages.error(request, "Choose at least one role, or remove the member.")
    if membership.user == request.user and not request.user.is_instance_admin:
        return redirect("home")  # This page may be closed to them now.
    return redirect("members", request.project.slug)


@project_view(Ability.MANAGE)
@require_POST
def revoke_invitation(request: ProjectRequest, pk: int) -> HttpResponse:
    actions.revoke_invitation(invitation=get_object_or_404(request.project.invitations, pk=pk))
    return redirect("members", request.project.slug)


@project_view(Ability.MANAGE)
def delete_project(request: ProjectRequest) -> HttpResponse:
    form = DeleteProjectForm(posted(request), project=request.project)
    if form.is_valid():
        actions.delete_project(project=request.project)
        messages.success(request, f"Deleted {request.project} and everything in it.")
        return redirect("home")
    return render(request, "accounts/delete_project.html", {"form": form})


ACCOUNT_CHANGES = {
    "close": {"is_active": False},
    "reopen": {"is_active": True},
    "promote": {"is_instance_admin": True},
    "demote": {"is_instance_admin": False},
}


@instance_admin_view
def people(request: SignedInRequest) -> HttpResponse:
    everyone = User.objects.order_by("-is_active", "name", "pk")
    page = page_of(request, everyone, everyone.prefetch_related("memberships__project"))
    return render(request, "accounts/people.html", {"page": page})


@instance_admin_view
@require_POST
def change_account(request: SignedInRequest, pk: int, change: str) -> HttpResponse:
    if change not in ACCOUNT_CHANGES:
        raise Http404
    with reporting(request):
        user = get_object_or_404(User, pk=pk)
        actions.change_account(user=user, by=request.user, **ACCOUNT_CHANGES[change])
    return redirect(reverse("people", query=request.GET))
