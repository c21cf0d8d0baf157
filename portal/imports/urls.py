from django.urls import path

from portal.imports import views

urlpatterns = [
    path("imports/", views.imports, name="imports"),
    path("imports/new/", views.new_import, name="new_import"),
    path("imports/<int:pk>/", views.import_page, name="import"),
    path("imports/<int:pk>/preview/", views.show_preview, name="preview_import"),
    path("imports/<int:pk>/proceed/", views.proceed, name="proceed_with_import"),
    path("imports/<int:pk>/cancel/", views.cancel, name="cancel_import"),
    path("imports/<int:pk>/undo/", views.undo, name="undo_import"),
]
