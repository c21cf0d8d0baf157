from django.urls import path

from portal.webhooks import views

urlpatterns = [path("settings/webhook/", views.webhook, name="webhook")]
