from django.urls import path

from portal.judges import views

instance_patterns = [
    path("judges/", views.judges, name="judges"),
    path("judges/new/", views.endpoint, name="new_judge"),
    path("judges/local/", views.local, name="new_local_judge"),
    path("judges/<int:pk>/", views.judge, name="judge"),
    path("judges/<int:pk>/edit/", views.endpoint, name="edit_judge"),
    path("judges/<int:pk>/act/", views.act, name="act_on_judge"),
]
