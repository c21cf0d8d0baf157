from django.urls import path

from portal.schedules import views

urlpatterns = [
    path("runs/schedules/", views.schedules, name="schedules"),
    path("runs/schedules/new/", views.new_schedule, name="new_schedule"),
    path("runs/schedules/<int:pk>/", views.control, name="control_schedule"),
]
