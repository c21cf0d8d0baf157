import json
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from tests.fake_judge import FakeJudge, verdict
from tests.portal.embedded.installation import Installation, eventually
from tests.support.cast import BAD, as_lines, chat

RELEASED = sorted((Path(__file__).parents[2] / "backups").glob("*.zip"))
CASES = 20
# Every row of every table, as today's models read it.
COUNT_ROWS = """
import json
from django.apps import apps
from portal.judges.keys import key_of
ours = [model for model in apps.get_models() if model.__module__.startswith("portal.")]
counts = {model._meta.label: len(list(model.objects.all())) for model in ours}
assert all(each.conversation for each in Transcript.objects.all())
assert all(each.definition for each in [*Version.objects.all(), *Script.objects.all()])
assert all(each.value for each in Result.objects.all())
print(json.dumps({"key": key_of(Judge.objects.get()), "rows": counts}))
"""


@pytest.fixture
def empty_machine(tmp_path):
    (folder := tmp_path / "empty").mkdir()
    with closing(Installation(folder)) as installation:
        yield installation


def test_a_backup_from_the_middle_of_a_run_finishes_it_on_an_empty_machine(
    installation, empty_machine, tmp_path
):
    quota, released = threading.Semaphore(CASES // 2), threading.Event()
    (tmp_path / "chats").write_bytes(
        as_lines(*(chat(f"c{n}", f"{n} kg.", BAD[1]) for n in range(CASES)))
    )
    (tmp_path / "rubric").write_text("name: R\ncriteria: It helps.\nsteps: [Check it.]")
    backup, chosen = str(tmp_path / "saved.zip"), ("--project=shop", "--dataset=d")
    with FakeJudge(
        lambda _: (quota.acquire(blocking=False) or released.wait()) and verdict(2)
    ) as fake:
        for each in (installation, empty_machine):
            each.settings |= {"TURNMARK_JUDGE_URL": fake.url, "TURNMARK_JUDGE_MODEL": "m"}
        old = installation.use_services()
        installation.run("ingest", str(tmp_path / "chats"), *chosen)
        installation.run("rubrics", "import", str(tmp_path / "rubric"), chosen[0])
        running = installation.start(*installation.command, "evaluate", *chosen, "--rubric=r")
        eventually(lambda: old.ask("sql('select count(*) from runs_result')") == str(CASES // 2))
        assert installation.run("backup", backup).returncode == 0
        running.kill()
        released.set()
        assert "not empty" in installation.run("restore", backup).stderr

        assert empty_machine.run("restore", backup).returncode == 0
        new = empty_machine.use_services()
        empty_machine.start(*empty_machine.command, "worker")

        eventually(lambda: new.ask("sql('select state from runs_run')") == "done", seconds=60)
    assert new.ask(
        "sql('select count(distinct transcript_id) + count(*) from runs_result')"
    ) == str(2 * CASES)
    assert new.ask('sql("select action from audit_entry order by id limit 1")') == "ingest"
    keys = {(each.data / "secret-key").read_text() for each in (installation, empty_machine)}
    assert (len(keys), Path(backup).stat().st_mode & 0o077) == (1, 0)


@pytest.mark.parametrize("backup", RELEASED, ids=lambda path: path.stem)
def test_each_releases_backup_opens_whole(empty_machine, backup):
    empty_machine.use_services().ask("1")
    assert empty_machine.run("restore", str(backup)).returncode == 0

    found = json.loads(empty_machine.run("shell", "-v0", "-c", COUNT_ROWS).stdout)

    saved = json.loads(backup.with_suffix(".json").read_text())
    assert (found["key"], saved["rows"].items() <= found["rows"].items()) == (saved["key"], True)


def test_a_damaged_backup_is_refused(empty_machine, tmp_path):
    with zipfile.ZipFile(tmp_path / "other.zip", "w") as archive:
        archive.writestr("notes", "")
    done = empty_machine.run("restore", str(tmp_path / "other.zip"))
    assert (done.returncode, "not a Turnmark backup" in done.stderr) == (2, True)
