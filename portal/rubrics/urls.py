from django.urls import include, path

from portal.rubrics.views import discussion, editing, examples, library, workshop

one_rubric = [
    path("", workshop.workshop, name="rubric"),
    path("edit/", editing.edit, name="edit_rubric"),
    path("history/", workshop.history, name="rubric_history"),
    path("export/", library.export, name="export_rubric"),
    path("examples/new/", examples.write, name="write_example"),
    path("examples/<int:pk>/break/", examples.write, name="break_example"),
    path("v<int:number>/", workshop.workshop, name="rubric_version"),
    path("v<int:number>/try/", workshop.try_it, name="try_version"),
    path("v<int:number>/review/", workshop.review, name="review_version"),
    path("v<int:number>/threads/", discussion.start_thread, name="start_thread"),
    path("v<int:number>/prompt/<int:pk>/", workshop.prompt, name="prompt"),
]

urlpatterns = [
    path("rubrics/", library.rubrics, name="rubrics"),
    path("rubrics/new/", editing.choose, name="new_rubric"),
    path("rubrics/new/<slug:start>/", editing.create, name="create_rubric"),
    path("rubrics/import/", library.import_file, name="import_rubrics"),
    path("rubrics/export/", library.export, name="export_rubrics"),
    path("rubrics/<slug>/", include(one_rubric)),
    path("editor/advice/", editing.advise, name="advise_on_wording"),
    path("editor/steps/", editing.draft, name="draft_steps"),
    path("examples/<int:pk>/", examples.edit, name="edit_example"),
    path("examples/<int:pk>/decide/", examples.decide, name="decide_on_example"),
    path("transcripts/<int:pk>/use-as-example/", examples.from_transcript, name="use_as_example"),
    path("threads/<int:pk>/", discussion.reply, name="reply"),
    path("suggestions/<int:pk>/accept/", discussion.accept_suggestion, name="accept_suggestion"),
    path("inbox/", library.inbox, name="inbox"),
    path("settings/approvals/", library.approval_rule, name="approval_rule"),
]
