from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.urls import URLPattern, URLResolver, path

from portal.api import views
from portal.api.service import api

_version_1: Any = api.urls
for route in _version_1[0]:
    login_not_required(route.callback)  # Each asks for a token instead.

instance_patterns: list[URLPattern | URLResolver] = [
    path("", views.reference, name="api"),
    path("v1/", _version_1),
]
urlpatterns = [path("tokens/", views.tokens, name="tokens")]
