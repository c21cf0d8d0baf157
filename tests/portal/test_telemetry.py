import json

import pytest
from opentelemetry.exporter.otlp.proto.http import Compression
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor

from portal.api.actions import create_token
from portal.telemetry.jobs import import_idle_sessions
from tests.support.site import ended


def said(role, text):
    return json.dumps([{"role": role, "parts": [{"type": "text", "content": text}]}])


@pytest.fixture
def exchange(site, cast, project):
    """The real SDK sends each span alone, and only the root, which ends last, names the session."""
    secret = create_token(project=project, name="Bot", is_ingest_only=True, by=cast.qa.user)
    exporter = OTLPSpanExporter(
        f"{site.url}/api/v1/otlp/v1/traces?dataset=Live",
        headers={"Authorization": f"Bearer {secret}"},
        compression=Compression.Gzip,
    )
    provider = TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))

    def trace(question, reply, session="s-1"):
        tracer = provider.get_tracer("bot")
        call = {
            "gen_ai.operation.name": "chat",
            "gen_ai.input.messages": said("user", question),
            "gen_ai.output.messages": said("assistant", reply),
        }
        with tracer.start_as_current_span("turn", attributes={"session.id": session}):
            tracer.start_span("chat", attributes=call).end()

    yield trace
    provider.shutdown()


def test_a_session_waits_sealed_is_sanitized_whole_and_goes_on_in_a_linked_transcript(
    cast, project, exchange, monkeypatch
):
    def fall_idle():
        monkeypatch.setenv("TURNMARK_SESSION_IDLE_SECONDS", "0")
        import_idle_sessions()
        ended(project.imports.first())

    exchange("Write to ann@example.com or bo@example.com.", "Which one?")
    exchange("Hello?", "Hello.", session="s-2")
    exchange("The second.", "I will write to bo@example.com.")
    import_idle_sessions()
    assert (project.waiting_spans.count(), project.imports.count()) == (6, 0)
    assert b"example.com" not in repr(list(project.waiting_spans.values())).encode()

    fall_idle()

    first = project.transcripts.get(source_id="s-1")
    assert [turn.content for turn in first.turns[2:]] == [
        "The second.",
        "I will write to <EMAIL_2>.",
    ]
    assert (project.transcripts.count(), project.waiting_spans.count()) == (2, 0)

    exchange("One more thing.", "Yes?")
    fall_idle()

    [later] = cast.qa.open("transcript", first.pk).context["relatives"]
    assert (later.turn_count, project.datasets.get(slug="live").entries.count()) == (2, 3)
