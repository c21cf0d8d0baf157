from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.calibration.actions.sightings import record_sightings
from portal.datasets.queries import datasets_holding
from portal.runs.queries import latest_results
from portal.transcripts import actions, display, queries
from portal.transcripts.forms import AnnotationForm, CommentForm, WriteForm
from portal.transcripts.models import Comment, Origin, Transcript
from portal.transcripts.sanitizing import sanitize_in_worker
from portal.transcripts.search import Search
from portal.ui.forms import posted, reporting_to

SHOWN_RELATIVES = 50


def lookup(request: ProjectRequest, pk: int | str) -> Transcript:
    return get_object_or_404(request.project.transcripts.defer("search_text", "trail"), pk=pk)


@project_view(Ability.VIEW)
def transcript(request: ProjectRequest, pk: int) -> HttpResponse:
    transcript = lookup(request, pk)
    if request.method == "POST":
        require(request, Ability.REVIEW)
    tags = [tag.name for tag in transcript.tags.all()]
    annotation = AnnotationForm(
        posted(request, "annotate"), initial=transcript.fields | {"tags": tags}
    )
    comment = CommentForm(posted(request, "comment"), transcript=transcript)
    if annotation.is_valid():
        tags, fields = annotation.cleaned_data["tags"], annotation.filled_fields()
        actions.annotate_transcript(transcript=transcript, tags=tags, fields=fields)
        return redirect(transcript)
    if comment.is_valid():
        actions.add_comment(transcript=transcript, by=request.user, **comment.cleaned_data)
        return redirect(transcript)
    family = request.project.transcripts.filter(family=transcript.family).exclude(pk=pk)
    family = family.only("source_id", "origin", "turn_count", "project", "parent", "date")
    is_part = Q(origin=Origin.IMPORTED, parent=None)
    near = family.filter(Q(pk=transcript.parent_id) | Q(parent=pk) | is_part)
    results = latest_results(transcript)
    record_sightings(user=request.user, results=results)
    context = {
        "transcript": transcript,
        "matches": display.matches(transcript.turns, Search.parse(request.GET.get("q", "")[:300])),
        "is_held": queries.settings_of(request.project).holds(transcript),
        "tags": tags,
        "annotation": annotation,
        "comment": comment,
        "comments": transcript.comments.select_related("author"),
        "datasets": datasets_holding(transcript),
        "results": results,
        "relatives": near.order_by("pk")[:SHOWN_RELATIVES],
    }
    return render(request, "transcripts/transcript.html", context)


@project_view(Ability.REVIEW)
@require_POST
def delete_comment(request: ProjectRequest, pk: int) -> HttpResponse:
    comment = get_object_or_404(Comment, pk=pk, transcript__project=request.project)
    if comment.author != request.user:
        require(request, Ability.MANAGE)
    actions.delete_comment(comment=comment)
    return redirect("transcript", request.project.slug, comment.transcript_id)


@project_view(Ability.REVIEW)
@never_cache
def write(request: ProjectRequest, pk: int | None = None) -> HttpResponse:
    project, original = request.project, lookup(request, pk) if pk else None
    form = WriteForm(posted(request), original=original)
    if form.is_valid():
        with reporting_to(form):
            [sanitized] = sanitize_in_worker(project, [form.cleaned_data["conversation"]])
            written = actions.write_transcript(
                project=project, sanitized=sanitized, parent=original
            )
            messages.success(request, "Saved. Any personal data that was found is replaced.")
            return redirect(written)
    return render(request, "transcripts/write.html", {"form": form, "original": original})
