"""Actions on everything that a filter matches. Each asks first, and says how many that is."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.transcripts import actions, queries
from portal.transcripts.filter_form import FilterForm
from portal.transcripts.forms import TagsField
from portal.ui.forms import posted
from portal.ui.templatetags.ui import counted


class Selection:
    """The transcripts that a request's query string chooses."""

    def __init__(self, request: ProjectRequest) -> None:
        self.request = request
        self.filter = FilterForm(request.GET, project=request.project)
        self.transcripts = self.filter.transcripts()
        self.count = self.transcripts.count()

    def __str__(self) -> str:
        return counted(self.count, "transcript")

    @property
    def list_url(self) -> str:
        query = {name: value for name, value in self.filter.given.items() if name != "id"}
        return reverse("transcripts", args=[self.request.project.slug], query=query)

    def ask(self, template: str, **context: Any) -> HttpResponse:
        return render(self.request, template, {"selection": self, **context})

    def done(self, message: str) -> HttpResponse:
        messages.success(self.request, message)
        return redirect(self.list_url)


class TagsForm(forms.Form):
    names = TagsField(label="Tags", help_text="Separated by commas.")


@project_view(Ability.REVIEW)
def tag(request: ProjectRequest) -> HttpResponse:
    selection, form = Selection(request), TagsForm(posted(request))
    if not form.is_valid():
        known = queries.tag_names(request.project)
        return selection.ask("transcripts/bulk_tag.html", form=form, known=known)
    if "remove" in request.POST:
        actions.untag_transcripts(transcripts=selection.transcripts, **form.cleaned_data)
        return selection.done(f"Removed the tags from {selection}.")
    actions.tag_transcripts(transcripts=selection.transcripts, **form.cleaned_data)
    return selection.done(f"Tagged {selection}.")


@project_view(Ability.REVIEW)
def mark_reviewed(request: ProjectRequest) -> HttpResponse:
    selection = Selection(request)
    if request.method != "POST":
        return selection.ask("transcripts/bulk_review.html")
    actions.mark_reviewed(transcripts=selection.transcripts, by=request.user)
    return selection.done(f"Marked {selection} as reviewed.")


@project_view(Ability.MANAGE)
def delete(request: ProjectRequest) -> HttpResponse:
    selection = Selection(request)
    if request.method != "POST":
        derived = len(queries.with_derived(selection.transcripts)) - selection.count
        return selection.ask("transcripts/bulk_delete.html", derived=derived)
    count = actions.delete_transcripts(project=request.project, transcripts=selection.transcripts)
    return selection.done(f"Deleted {counted(count, 'transcript')}.")
