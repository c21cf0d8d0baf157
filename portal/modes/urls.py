from django.urls import path

from portal.modes import views

urlpatterns = [
    path("triage/modes/", views.modes, name="modes"),
    path("triage/modes/merge/", views.merge, name="merge_modes"),
    path("triage/modes/<int:pk>/", views.mode, name="mode"),
    path("triage/modes/<int:pk>/split/", views.split, name="split_mode"),
]
