"""The log counts what reaches the database, so no action can forget to write to it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from django.apps import apps
from django.db import connection
from django.http import HttpRequest, HttpResponseBase

from portal.accounts.models import Project, User
from portal.audit.models import Entry

_WRITE = re.compile(r'\s*(INSERT INTO|UPDATE|DELETE FROM) "?(\w+)')
_VERBS = {"INSERT INTO": "added", "UPDATE": "changed", "DELETE FROM": "deleted"}
_BOOKKEEPING = {
    *("audit.Entry", "calibration.Reviewer", "calibration.Sighting", "imports.Chunk"),
    *("sessions.Session", "telemetry.WaitingSpans", "triage.Change", "triage.Claim", "work.Task"),
}
_SECRET_PARTS = ("token", "key", "uidb36")  # Of an address.


@cache
def _kinds() -> dict[str, str]:
    models = (model._meta for model in apps.get_models())
    return {
        m.db_table: f"{m.app_label}.{m.model_name}" for m in models if m.label not in _BOOKKEEPING
    }


@contextmanager
def counting_changes() -> Iterator[Counter[str]]:
    """Those of this thread, once they are committed."""
    changes = Counter[str]()

    def count(
        execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any
    ) -> Any:
        outcome, write = execute(sql, parameters, many, context), _WRITE.match(sql)
        if write and (kind := _kinds().get(write[2])) and (rows := context["cursor"].rowcount) > 0:
            connection.on_commit(partial(changes.update, {f"{kind} {_VERBS[write[1]]}": rows}))
        return outcome

    with connection.execute_wrapper(count):
        yield changes


def record(*, via: str, action: str, project: Project | None = None, **columns: Any) -> None:
    """The project may be one that has just been deleted."""
    still = project and Project.objects.filter(pk=project.pk).first()
    Entry.objects.create(via=via, action=action, project=still, **columns)


def middleware(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    def audited(request: HttpRequest) -> HttpResponseBase:
        with counting_changes() as changes:
            response = get_response(request)
        if not (route := request.resolver_match) or not route.url_name:
            return response
        is_api = route.namespace.startswith("api")
        exports = ("export", "bug_report", "list_") if is_api else ("export", "bug_report")
        is_export = route.url_name.startswith(exports) and response.status_code == 200
        # An export's form is a page like any other. Only the file is an export.
        is_export &= is_api or "Content-Disposition" in response or route.url_name == "bug_report"
        if is_export or (changes and (request.method != "GET" or "callback" in route.url_name)):
            user = getattr(request, "user", None)
            record(
                via="api" if is_api else "page",
                action=route.url_name,
                project=getattr(request, "project", None),
                user=user if isinstance(user, User) else None,
                subject=" ".join(str(v) for k, v in route.kwargs.items() if k not in _SECRET_PARTS),
                changes=changes,
            )
        return response

    return audited
