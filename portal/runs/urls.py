from django.urls import path

from portal.runs.views import results, runs

urlpatterns = [
    path("runs/", runs.runs, name="runs"),
    path("runs/new/", runs.new_run, name="new_run"),
    path("runs/forecast/", runs.show_forecast, name="forecast"),
    path("runs/<int:pk>/", runs.run, name="run"),
    path("runs/<int:pk>/control/", runs.control, name="control_run"),
    path("runs/<int:pk>/compare/", runs.compare, name="compare_runs"),
    path("runs/<int:pk>/results.<slug:extension>", runs.export, name="export_run"),
    path("results/<int:pk>/", results.result, name="result"),
    path("results/<int:pk>/attempts/", results.attempts, name="attempts"),
    path("results/<int:pk>/rerun/", results.rerun, name="rerun"),
]
