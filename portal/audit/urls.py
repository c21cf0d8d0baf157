from django.urls import path

from portal.audit import views

instance_patterns = [path("audit/", views.of_instance, name="instance_audit")]
urlpatterns = [path("settings/audit/", views.of_project, name="audit")]
