from django.urls import path

from portal.triage.views import deciding, listing, marking, queue

urlpatterns = [
    path("triage/", queue.queue, name="triage"),
    path("triage/all/", listing.failures, name="failures"),
    path("triage/all/change/", listing.change, name="change_failures"),
    path("triage/undo/", deciding.undo, name="undo_decision"),
    path("triage/spot-check/", marking.spot_check, name="spot_check"),
    path("triage/<int:pk>/", queue.failure, name="failure"),
    path("triage/<int:pk>/next/", queue.step, {"backwards": False}, name="next_failure"),
    path("triage/<int:pk>/previous/", queue.step, {"backwards": True}, name="previous_failure"),
    path("triage/<int:pk>/decide/", deciding.decide, name="decide_failure"),
    path("triage/<int:pk>/overrule/", deciding.overrule, name="overrule_judge"),
    path("triage/<int:pk>/fix/", deciding.fix, name="fix_failure"),
    path("triage/<int:pk>/turns/", marking.correct, name="correct_turns"),
    path("triage/<int:pk>/report/", marking.report, name="bug_report"),
    path("transcripts/<int:pk>/flag/", marking.flag, name="flag_transcript"),
]
