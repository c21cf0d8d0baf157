from django.urls import path

from portal.reductions import views

urlpatterns = [
    path("triage/<int:pk>/reduction/", views.reduction, name="reduction"),
    path("triage/<int:pk>/reduction/control/", views.control, name="reduce_failure"),
]
