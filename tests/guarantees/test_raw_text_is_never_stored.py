"""Promise 1. Markers go in by every door, and are then sought wherever bytes can rest."""

import contextlib
import json
import os
import re
import secrets
import threading
from pathlib import Path

import httpx
import pytest
import redis
from django.db import connection

from portal.api.actions import create_token
from portal.work import delivery
from tests.fake_judge import verdict
from tests.support.cast import as_lines
from tests.support.site import ended, sharing_our_data, signed_in

SPOOLED_FROM = 21_000_000  # More than Django, as it is set up here, would keep in memory.


class Hunt:
    def __init__(self, site, fake):
        self.site, self.fake = site, fake
        self.token = secrets.token_hex(6)
        self.commands = []
        watching = threading.Event()
        threading.Thread(target=self._watch_valkey, args=[watching], daemon=True).start()
        watching.wait()

    def marker(self, name):
        return f"{name}.{self.token}@example.com"

    def _watch_valkey(self, watching):
        with contextlib.suppress(redis.RedisError), delivery.redis().monitor() as monitor:
            watching.set()
            for command in monitor.listen():
                self.commands.append(command["command"])

    def leaks(self):
        """The kinds of place that hold a marker, as it is or in hexadecimal."""
        sought = re.compile(f"{self.token}|{self.token.encode().hex()}".encode())
        return {place for place, content in self._contents() if sought.search(content)}

    def _contents(self):
        with connection.cursor() as cursor:
            for table in connection.introspection.table_names():
                cursor.execute(f'SELECT row::text FROM "{table}" row')
                yield "tables", repr(cursor.fetchall()).encode()
            cursor.execute("CHECKPOINT")
        yield "valkey", repr(self.commands).encode()
        yield "judge", repr([self.fake.requests, self.fake.headers]).encode()
        # A temporary file that has no name any more can still be read through its descriptor.
        held_open = (Path(f"/proc/{each.pid}/fd").glob("*") for each in self.site.processes())
        places = {
            "data folder": self.site.data.rglob("*"),
            "logs and temporary files": self.site.folder.rglob("*"),
            "open files": (path for paths in held_open for path in paths),
        }
        for place, paths in places.items():
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                for path in paths:
                    with contextlib.suppress(OSError):
                        is_ours = place != "open files" or "(deleted)" in str(path.readlink())
                        if is_ours and path.is_file():
                            yield place, os.fsencode(path) + path.read_bytes()


@pytest.fixture(scope="module")
def site(running_services, tmp_path_factory):
    with contextlib.closing(sharing_our_data(tmp_path_factory.mktemp("site"))) as installation:
        installation.settings["TMPDIR"] = str(installation.folder)
        installation.url = installation.serve().url
        yield installation


def marked_everywhere(marker):
    call = {"name": "look_up", "arguments": json.dumps({"email": marker("argument")})}
    return {
        "id": marker("id"),
        "metadata": {"contact": marker("value"), marker("key"): [{"deep": marker("nested")}]},
        "messages": [
            {"role": "system", "content": f"Escalate to {marker('system')}."},
            {"role": "user", "content": f"I am {marker('user')}.", "name": marker("speaker")},
            {"role": "assistant", "tool_calls": [{"id": marker("call"), "function": call}]},
            {"role": "tool", "tool_call_id": marker("call"), "content": marker("result")},
            {
                "role": "assistant",
                "content": f"See https://shop.example/?to={marker('link')}",
                "retrieval_context": [f"Written by {marker('passage')}."],
            },
        ],
    }


def upload(client, hunt):
    """Returns what was found while the server had half of the upload."""
    lines = (
        as_lines(marked_everywhere(hunt.marker)) + f'{{"broken": {hunt.marker("bad")}\n'.encode()
    )
    content = lines + (b" " * 9999 + b"\n") * (SPOOLED_FROM // 10_000)
    form = {"data": {"dataset_name": "Chats", "preview": "yes"}}
    whole = httpx.Request("POST", "/", files={"files": (hunt.marker("name"), content)}, **form)
    body, midway = whole.read(), []

    def slowly():
        yield body[:-100_000]
        midway.append(hunt.leaks())
        yield body[-100_000:]

    client.post("/p/shop/imports/new/", content=slowly(), headers=whole.headers)
    return midway[0]


def test_no_marker_rests_anywhere_at_any_time(site, cast, project, fake, judge):
    hunt, client = Hunt(site, fake), signed_in(site, cast.admin)
    marker = hunt.marker
    fake.reply = lambda prompt: verdict(2)

    assert upload(client, hunt) == set()
    waiting = project.imports.get()
    assert marker("user") in client.get(f"{waiting.get_absolute_url()}preview/").text
    assert hunt.leaks() == set()
    client.post(f"{waiting.get_absolute_url()}proceed/")
    assert (ended(waiting).imported, waiting.rejected) == (1, 1)

    pasted = f"User: Call {marker('pasted')}\nAssistant: I will."
    client.post("/p/shop/imports/new/", data={"pasted": pasted, "dataset_name": "Chats"})
    typed = {"speaker": "user", "content": marker("typed"), "source": ""}
    client.post("/p/shop/transcripts/new/", data={f"conversation-{k}": v for k, v in typed.items()})
    client.post("/p/shop/settings/redaction/", data={"try": "", "sample": marker("tried")})
    example = {"expect": "fail", "messages": [{"role": "user", "content": marker("example")}]}
    example["messages"].append({"role": "assistant", "content": "No."})
    rubric = {"name": "Any", "criteria": "It helps.", "steps": ["Check."], "examples": [example]}
    client.post("/p/shop/rubrics/import/", files={"file": (marker("yaml"), json.dumps(rubric))})
    token = create_token(project=project, name="CI", is_ingest_only=True, by=cast.admin.user)
    sent = f"User: I am {marker('sent')}\nAssistant: Welcome."
    bearer = {"Authorization": f"Bearer {token}"}
    client.post("/api/v1/imports?dataset=Chats", content=sent, headers=bearer)
    piped = site.start(*site.command, "ingest", "-", "--project=shop", "--dataset=chats")
    piped.communicate(f"User: I am {marker('piped')}\nAssistant: Hello.")
    for each in project.imports.all():
        ended(each)
    assert site.run("evaluate", "--project=shop", "--dataset=chats", "--rubric=any").returncode == 1

    assert (project.transcripts.count(), len(fake.requests)) == (6, 4)
    assert hunt.leaks() == set()


def test_the_search_finds_a_leak_in_each_place(site, cast, fake):
    hunt = Hunt(site, fake)
    leak = hunt.marker("leak")
    keeps_a_file = (
        "import sys, tempfile; f = tempfile.TemporaryFile('w', 1); print(input(), file=f)"
    )
    holder = site.start(site.command[0], "-c", f"{keeps_a_file}; print(flush=True); input()")
    print(leak, file=holder.stdin, flush=True)
    holder.stdout.readline()

    cast.admin.project.datasets.create(name=leak, slug="leak")
    delivery.redis().set("leak", leak)
    httpx.post(f"{fake.url}/chat/completions", json={"messages": [{"content": leak}]})
    (site.folder / "spooled").write_text(leak)

    assert hunt.leaks() == {
        *("tables", "data folder", "valkey", "judge"),
        *("logs and temporary files", "open files"),
    }
