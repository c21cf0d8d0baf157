import os
from collections import defaultdict
from datetime import datetime, timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from evals.readers import UnreadableError
from evals.readers.otlp import traces_in
from portal.accounts.models import Project
from portal.accounts.names import slug_of
from portal.environment import SetupError
from portal.imports.actions import create_import
from portal.imports.spool import SpoolWriter
from portal.sealing import seal, unseal
from portal.telemetry.models import WaitingSpans
from portal.transcripts.identity import source_key
from portal.transcripts.queries import hash_key

PURPOSE = "waiting spans"
LONGEST_WAIT = timedelta(days=1)  # For a session that never rests.
MOST_BYTES = 100_000_000  # In one import.


def idle_time() -> timedelta:
    seconds = os.environ.get("TURNMARK_SESSION_IDLE_SECONDS", "").strip() or "900"
    if not seconds.isdecimal():
        raise SetupError("TURNMARK_SESSION_IDLE_SECONDS must be a whole number.")
    return timedelta(seconds=int(seconds))


def receive_spans(*, project: Project, dataset_name: str, body: bytes, is_json: bool) -> None:
    slug_of(dataset_name)
    try:
        traces, key = traces_in(body, is_json=is_json), hash_key(project)
    except UnreadableError as error:
        raise ValidationError(str(error)) from None
    WaitingSpans.objects.bulk_create(
        WaitingSpans(
            project=project,
            dataset_name=dataset_name,
            trace_key=source_key(name, key),
            session_key=trace.session and source_key(trace.session, key),
            sealed=seal("".join(trace.lines).encode(), PURPOSE),
        )
        for name, trace in traces.items()
    )


@transaction.atomic
def import_idle_sessions(*, project: Project, dataset_name: str) -> None:
    """Each session goes into one import whole, so that its placeholders hold across its turns."""
    waiting = project.waiting_spans.filter(dataset_name=dataset_name).order_by("pk")
    rows = list(
        waiting.select_for_update().values_list("pk", "trace_key", "session_key", "received_at")
    )
    session_of = {trace: session for _, trace, session, _ in rows if session}
    sessions = defaultdict[str, dict[int, datetime]](dict)
    for pk, trace, _, received_at in rows:
        sessions[session_of.get(trace, trace)][pk] = received_at
    now, idle, writer, size = timezone.now(), idle_time(), None, 0
    for times in sessions.values():
        is_over = now - max(times.values()) >= idle or now - min(times.values()) > LONGEST_WAIT
        if is_over and size < MOST_BYTES:
            writer = writer or SpoolWriter(project)
            for sealed in waiting.filter(pk__in=times).values_list("sealed", flat=True):
                writer.write(unseal(sealed, PURPOSE))
                size += len(sealed)
            waiting.filter(pk__in=times).delete()
    if writer:
        uploads = [writer.finish()]
        create_import(
            project=project,
            dataset_name=dataset_name,
            uploads=uploads,
            by=None,
            links_sessions=True,
        )
