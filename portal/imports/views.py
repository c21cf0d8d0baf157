from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt, csrf_protect
from django.views.decorators.http import require_POST

from evals.readers import limits
from portal.accounts.access import Ability, ProjectRequest, project_view, require
from portal.imports import actions, preview, storing
from portal.imports.forms import AnswersForm, ImportForm
from portal.imports.models import Import, State, Upload
from portal.imports.receiving import receiving
from portal.imports.spool import refuse_if_too_large
from portal.transcripts.queries import held
from portal.ui.forms import posted
from portal.ui.notices import is_polling, refresh, reporting
from portal.ui.paging import page_of
from portal.ui.templatetags.ui import counted


@project_view(Ability.VIEW)
def imports(request: ProjectRequest) -> HttpResponse:
    page = page_of(request, request.project.imports.select_related("created_by"))
    return render(request, "imports/list.html", {"page": page})


@csrf_exempt  # The check reads the body, so it waits until the handler that encrypts is in place.
@project_view(Ability.REVIEW)
@never_cache
def new_import(request: ProjectRequest) -> HttpResponse:
    with reporting(request), receiving(request) as uploads:
        refuse_if_too_large(int(request.headers.get("Content-Length") or 0))
        return _new_import(request, uploads)
    return redirect("new_import", request.project.slug)


@csrf_protect
def _new_import(request: ProjectRequest, uploads: list[Upload]) -> HttpResponse:
    project = request.project
    latest = project.imports.exclude(dataset=None).first()
    initial = {"dataset_name": latest.dataset_name if latest else "Production"}
    form = ImportForm(posted(request), uploads=uploads, initial=initial)
    if not form.is_valid():
        return render(request, "imports/new.html", {"form": form, "limit": limits.MAX_FILE_BYTES})
    import_run = actions.create_import(
        project=project,
        dataset_name=form.cleaned_data["dataset_name"],
        uploads=form.all_uploads(project),
        by=request.user,
        preview="preview" in request.POST,
    )
    return redirect(import_run)


@project_view(Ability.VIEW)
def import_page(request: ProjectRequest, pk: int) -> HttpResponse:
    import_run = get_object_or_404(request.project.imports, pk=pk)
    if is_polling(request) and not import_run.progress:
        return refresh()
    context = {
        "import": import_run,
        "held": import_run.state == State.DONE
        and held(request.project).filter(arrivals__import_run=import_run).count(),
    }
    return render(request, "imports/import.html", context)


def _own_waiting_import(request: ProjectRequest, pk: int) -> Import:
    import_run = get_object_or_404(request.project.imports, pk=pk, state__in=actions.WAITING)
    if import_run.created_by != request.user:
        raise PermissionDenied("Only the person who uploaded a file sees its raw text.")
    return import_run


@project_view(Ability.REVIEW)
@never_cache
def show_preview(request: ProjectRequest, pk: int) -> HttpResponse:
    import_run = _own_waiting_import(request, pk)
    try:
        seen = preview.ask_worker(import_run)
    except ValidationError as error:
        return render(request, "imports/_preview.html", {"import": import_run, "error": error})
    context = {"import": import_run, "preview": seen, "answers": AnswersForm(seen.questions)}
    return render(request, "imports/_preview.html", context)


@project_view(Ability.REVIEW)
@require_POST
def proceed(request: ProjectRequest, pk: int) -> HttpResponse:
    import_run = _own_waiting_import(request, pk)
    if answers := AnswersForm.answers_in(request.POST.dict()):
        actions.answer_questions(import_run=import_run, answers=answers)
    else:
        actions.start_import(import_run=import_run)
    return redirect(import_run)


@project_view(Ability.REVIEW)
@require_POST
def cancel(request: ProjectRequest, pk: int) -> HttpResponse:
    import_run = get_object_or_404(request.project.imports, pk=pk)
    actions.cancel_import(import_run=import_run)
    if import_run.state == State.PREVIEW:
        messages.success(request, "Discarded the upload. Nothing of it is stored.")
        return redirect("new_import", request.project.slug)
    return redirect(import_run)


@project_view(Ability.REVIEW)
@require_POST
def undo(request: ProjectRequest, pk: int) -> HttpResponse:
    import_run = get_object_or_404(request.project.imports, pk=pk)
    if import_run.created_by != request.user:
        require(request, Ability.MANAGE)
    deleted = storing.undo_import(import_run=import_run, by=request.user)
    kept = " Those that another import also brought stay." * (deleted < import_run.imported)
    messages.success(request, f"Deleted {counted(deleted, 'transcript')}.{kept}")
    return redirect(import_run)
