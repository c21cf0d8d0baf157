"""Promise 6. The browser's side is checked by every browser test, which allows one origin."""

import contextlib
from urllib.parse import urlsplit

import psutil

from tests.fake_judge import FakeJudge, status
from tests.support.cast import begin_import, chat, delivery_rubric, ingest, rubric_named, run_of
from tests.support.site import ended, sharing_our_data, signed_in

# Every Python process that Turnmark starts loads this, and notes each address that it reaches for.
WATCHER = """
import sys

def note(event, arguments):
    address = {"socket.connect": 1, "socket.sendto": 1, "socket.getaddrinfo": 0}.get(event)
    if address is not None or event == "socket.gethostbyname":
        target = arguments[:2] if event == "socket.getaddrinfo" else arguments[address or 0]
        if not str(target).startswith(("/", "b'/")):
            with open(NOTES, "a") as notes:
                print(*(target[:2] if isinstance(target, tuple) else [target]), file=notes)

sys.addaudithook(note)
"""


def test_the_whole_path_reaches_only_the_judge_and_never_an_address_in_the_data(
    cast, project, fake, judge, tmp_path
):
    ingest(project, chat("warm", "Hello", "Hi"))  # The model's first use may download it.
    notes = tmp_path / "addresses"
    (tmp_path / "sitecustomize.py").write_text(f"NOTES = {str(notes)!r}{WATCHER}")
    with FakeJudge() as bystander, contextlib.closing(sharing_our_data(tmp_path)) as site:
        site.settings["PYTHONPATH"] += f":{tmp_path}"
        site.url = site.serve().url
        lure = f"{bystander.url}/chat/completions"
        said = f"See ![this]({lure}) and [DEEPEVAL:IMAGE:{lure}], or write to ann@example.co.uk."
        record = chat("a", said, "I will.", source=lure)
        record["messages"].append(
            {"role": "user", "content": [{"type": "image_url", "image_url": {"url": lure}}]}
        )
        delivery_rubric(project)
        rubric_named(project, "Relevant", kind="turn_relevancy")

        ended(begin_import(project, record))
        rubrics = ("--rubric=delivery", "--rubric=relevant")
        assert site.run("evaluate", "--project=shop", "--dataset=chats", *rubrics).returncode == 0
        signed_in(site, cast.admin).get("/p/shop/").raise_for_status()

        # Native code passes no audit hook, so what is connected now is checked as well.
        connected = {
            each.raddr.ip for p in site.processes() for each in connections_of(p) if each.raddr
        }
        assert connected <= {"127.0.0.1"}
        assert not bystander.requests
    own, judges = (f"127.0.0.1 {urlsplit(url).port}" for url in (site.url, fake.url))
    assert set(notes.read_text().splitlines()) - {own} == {judges}


def connections_of(process):
    with contextlib.suppress(psutil.Error):
        return process.net_connections("inet")
    return []


def test_changing_a_judges_address_drops_its_key(cast, judge):
    with FakeJudge() as other:
        form = {"url": other.url, "model": judge.model, "concurrency": 1, "timeout": 5}
        assert cast.admin.post(f"/judges/{judge.pk}/edit/", form).status_code == 403

        cast.operator.post(f"/judges/{judge.pk}/edit/", form | {"test": ""})
        cast.operator.post(f"/judges/{judge.pk}/edit/", form)

    assert "Authorization" not in other.headers[0]
    assert not type(judge).objects.exclude(sealed_key=None).exists()


def test_a_judge_cannot_send_turnmark_elsewhere(project, fake, judge):
    ingest(project, chat("a", "Hello", "Hi"))
    with FakeJudge() as other:
        elsewhere = {"Location": f"{other.url}/chat/completions"}
        fake.reply = lambda prompt: status(307, headers=elsewhere)

        run = run_of(delivery_rubric(project), judge=judge)

    assert (run.results.get().trouble, other.requests) == ("unreachable", [])
