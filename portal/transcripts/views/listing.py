from django.db.models import Exists, OuterRef
from django.http import HttpResponse
from django.shortcuts import render

from portal.accounts.access import Ability, ProjectRequest, project_view
from portal.transcripts import display, queries
from portal.transcripts.filter_form import FilterForm
from portal.transcripts.models import Origin, Transcript
from portal.ui.paging import page_of


@project_view(Ability.VIEW)
def transcripts(request: ProjectRequest) -> HttpResponse:
    project = request.project
    form = FilterForm(request.GET, project=project)
    typed, search = form.criteria.q, form.criteria.search
    rows = project.transcripts.defer("search_text", "trail", "metadata").prefetch_related("tags")
    grown = Transcript.objects.filter(parent=OuterRef("pk"), origin=Origin.IMPORTED)
    rows = rows.annotate(is_superseded=Exists(grown))
    if not search.wanted:
        rows = rows.defer("stored_turns")
    newest = form.transcripts().order_by("-date", "-pk")
    page = page_of(request, newest, rows, is_slow_to_count=bool(typed))
    settings = queries.settings_of(project)
    context = {
        "form": form,
        "values": form.offer_choices(),
        "page": page,
        "rows": [
            (row, search.wanted and display.snippet(row.turns, search), settings.holds(row))
            for row in page
        ],
        "same_id": typed and rows.filter(search.condition, source_id=typed).order_by("-pk")[:5],
        "is_empty": not page and not queries.listed(project).exists(),
    }
    return render(request, "transcripts/list.html", context)
