from django.urls import path

from portal.gates import views

urlpatterns = [path("suite/", views.export_suite, name="export_suite")]
