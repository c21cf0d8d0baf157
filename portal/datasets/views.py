from django.contrib import messages
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from evals.exports import FORMATS
from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.datasets import actions, queries
from portal.datasets.forms import AddForm, ExportForm
from portal.transcripts.forms import FieldsForm
from portal.transcripts.queries import settings_of
from portal.transcripts.views.bulk import Selection
from portal.ui.downloads import as_attachment
from portal.ui.forms import posted, reporting_to


@project_view(Ability.VIEW)
def datasets(request: ProjectRequest) -> HttpResponse:
    return render(request, "datasets/list.html", {"datasets": queries.with_sizes(request.project)})


@project_view(Ability.VIEW)
def dataset(request: ProjectRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(queries.with_sizes(request.project), slug=slug)
    form = FieldsForm(posted(request), initial=dataset.fields)
    if form.is_valid():
        require(request, Ability.REVIEW)
        actions.set_dataset_fields(dataset=dataset, fields=form.filled_fields())
        messages.success(request, "Saved the fields.")
        return redirect(dataset)
    context = {"dataset": dataset, "form": form, "history": queries.history(dataset)}
    return render(request, "datasets/dataset.html", context)


@project_view(Ability.MANAGE)
@require_POST
def delete(request: ProjectRequest, slug: str) -> HttpResponse:
    dataset = get_object_or_404(request.project.datasets, slug=slug)
    actions.delete_dataset(dataset=dataset)
    messages.success(request, f"Deleted {dataset}. Its transcripts are still in the project.")
    return redirect("datasets", request.project.slug)


@project_view(Ability.REVIEW)
def add(request: ProjectRequest) -> HttpResponse:
    selection, form = Selection(request), AddForm(posted(request), project=request.project)
    if form.is_valid():
        with reporting_to(form):
            dataset = actions.add_to_dataset(
                project=request.project,
                transcripts=selection.transcripts,
                description=selection.filter.description,
                by=request.user,
                **form.cleaned_data,
            )
            return redirect(dataset)
    return selection.ask("datasets/add.html", form=form)


@project_view(Ability.REVIEW)
def drop(request: ProjectRequest) -> HttpResponse:
    selection = Selection(request)
    if not (dataset := selection.filter.chosen_dataset):
        raise Http404
    if request.method != "POST":
        return selection.ask("datasets/drop.html", dataset=dataset)
    actions.drop_from_dataset(
        dataset=dataset,
        transcripts=selection.transcripts,
        description=selection.filter.description,
        by=request.user,
    )
    return selection.done(f"Removed {selection} from {dataset}.")


@project_view(Ability.REVIEW)
def export(request: ProjectRequest) -> HttpResponseBase:
    project, selection, form = request.project, Selection(request), ExportForm(posted(request))
    if form.is_valid():
        with reporting_to(form):
            dataset, export = selection.filter.chosen_dataset, FORMATS[form.cleaned_data["format"]]
            lines = export.write(queries.exportable(project, selection.transcripts, dataset))
            response = StreamingHttpResponse(lines, content_type=export.content_type)
            return as_attachment(response, f"{(dataset or project).slug}.{export.extension}")
    held = selection.transcripts.filter(settings_of(project).held).count()
    return selection.ask("datasets/export.html", form=form, held=held)
