from django.urls import path

from portal.triage import views

urlpatterns = [
    path("triage/", views.queue, name="triage"),
    path("triage/undo/", views.undo, name="undo_decision"),
    path("triage/<int:pk>/", views.failure, name="failure"),
    path("triage/<int:pk>/decide/", views.decide, name="decide_failure"),
]
