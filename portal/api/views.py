from collections import defaultdict
from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.accounts.links import shareable_url
from portal.api import actions
from portal.api.service import api
from portal.ui.forms import posted


class TokenForm(forms.Form):
    name = forms.CharField(max_length=100, help_text="What will use it, such as CI.")
    is_ingest_only = forms.BooleanField(label="It can only send conversations in", required=False)


@project_view(Ability.VIEW)
@never_cache
def tokens(request: ProjectRequest) -> HttpResponse:
    """Members see and revoke their own tokens, and admins everyone's."""
    listed = request.project.tokens.select_related("user")
    if Ability.MANAGE not in request.abilities:
        listed = listed.filter(user=request.user)
    if (number := request.POST.get("revoke", "")).isdecimal():
        actions.revoke_token(token=get_object_or_404(listed, pk=number))
        return redirect(request.path)
    form, secret = TokenForm(posted(request)), ""
    if form.is_valid():
        secret = actions.create_token(project=request.project, by=request.user, **form.cleaned_data)
        form = TokenForm()
    context = {
        "form": form,
        "tokens": listed,
        "secret": secret,
        "base": shareable_url(request, "/api/v1"),
    }
    return render(request, "api/tokens.html", context)


def reference(request: HttpRequest) -> HttpResponse:
    """The OpenAPI document, as a page that needs no script."""
    document = api.get_openapi_schema(path_prefix="/api/v1/")
    shapes, sections = document["components"]["schemas"], defaultdict(list)

    def fields_of(schema: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
        schema = schema.get("items", schema)
        shape = shapes[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
        return list(shape.get("properties", {}).items())

    def json_in(part: dict[str, Any]) -> list[tuple[str, dict[str, Any]]]:
        return fields_of(part.get("content", {}).get("application/json", {}).get("schema", {}))

    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            answer = json_in(next(iter(operation["responses"].values())))
            page = dict(answer).get("items")
            route = {
                "title": f"{method.upper()} {path}",
                "takes": json_in(operation.get("requestBody", {})),
                "gives": fields_of(page) if page else answer,
                "is_paged": bool(page),
            }
            sections[operation["tags"][0]].append(operation | route)
    return render(request, "api/reference.html", {"sections": dict(sections)})
