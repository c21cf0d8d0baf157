from django.urls import path

from portal.redaction import views

urlpatterns = [
    path("redaction/", views.start, name="redaction"),
    path("redaction/undo/", views.undo, name="undo_redaction_review"),
    path("redaction/<int:pk>/", views.review, name="review_redaction"),
    path("redaction/<int:pk>/reviewed/", views.mark, name="mark_reviewed"),
    path("settings/redaction/", views.policy, name="policy"),
    path("settings/redaction/sweep/", views.sweep, name="sweep"),
    path("settings/redaction/values/<int:pk>/forget/", views.forget, name="forget_value"),
]
