from django.urls import path

from portal.transcripts.views import bulk, listing, settings, single

urlpatterns = [
    path("transcripts/", listing.transcripts, name="transcripts"),
    path("transcripts/new/", single.write, name="write_transcript"),
    path("transcripts/tag/", bulk.tag, name="tag_transcripts"),
    path("transcripts/mark-reviewed/", bulk.mark_reviewed, name="mark_transcripts_reviewed"),
    path("transcripts/delete/", bulk.delete, name="delete_transcripts"),
    path("transcripts/<int:pk>/", single.transcript, name="transcript"),
    path("transcripts/<int:pk>/copy/", single.write, name="copy_transcript"),
    path("comments/<int:pk>/delete/", single.delete_comment, name="delete_comment"),
    path("settings/", settings.settings, name="settings"),
]
