from django.urls import path

from portal.datasets import views

urlpatterns = [
    path("datasets/", views.datasets, name="datasets"),
    path("datasets/<slug>/", views.dataset, name="dataset"),
    path("datasets/<slug>/delete/", views.delete, name="delete_dataset"),
    path("transcripts/add-to-dataset/", views.add, name="add_to_dataset"),
    path("transcripts/remove-from-dataset/", views.drop, name="drop_from_dataset"),
    path("transcripts/export/", views.export, name="export_transcripts"),
]
