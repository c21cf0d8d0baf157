from django.urls import path

from portal.upkeep import views

instance_patterns = [
    path("healthz", views.alive, name="alive"),
    path("readyz", views.ready, name="ready"),
    path("status/", views.status, name="status"),
]
