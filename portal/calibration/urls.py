from django.urls import path

from portal.calibration.views import calibrating, disputes, importing, labelling, overview

urlpatterns = [
    path("labels/", overview.labels, name="labels"),
    path("labels/import/", importing.upload, name="import_labels"),
    path("labels/questions/<int:pk>/", importing.question, name="question"),
    path("labels/questions/<int:pk>/delete/", importing.delete, name="delete_question"),
    path("labels/tasks/<int:pk>/", labelling.label, name="label"),
    path("labels/tasks/<int:pk>/change/", labelling.change_task, name="change_task"),
    path("rubrics/<slug>/calibration/", overview.rubric_labels, name="rubric_labels"),
    path("rubrics/<slug>/calibration/policy/", overview.rule_on_policy, name="rule_on_policy"),
    path("rubrics/<slug>/calibration/new-task/", labelling.new_task, name="new_task"),
    path("rubrics/<slug>/calibration/start/", calibrating.start, name="start_calibration"),
    path("rubrics/<slug>/disagreements/", disputes.first, name="disputes"),
    path("rubrics/<slug>/disagreements/<int:pk>/", disputes.case, name="labelled_case"),
    path("calibrations/<int:pk>/", calibrating.calibration, name="calibration"),
    path("calibrations/<int:pk>/act/", calibrating.act, name="act_on_calibration"),
]
