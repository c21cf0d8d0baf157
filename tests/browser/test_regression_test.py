import zipfile

from playwright.sync_api import expect

from portal.runs.actions import start_run
from tests.support.cast import begin_import, delivery_rubric
from tests.support.defect import forgets_the_door, long_chat
from tests.support.site import ended, press
from tests.support.suite import run_suite


def test_by_keyboard_from_the_queue_to_a_suite_that_gives_the_portals_verdict(
    visit, cast, project, fake, judge, tmp_path
):
    fake.reply = forgets_the_door
    ended(begin_import(project, long_chat()))
    versions = [delivery_rubric(project).latest]
    ended(start_run(dataset=project.datasets.get(), versions=versions, judge=judge, by=None))
    page = visit(cast.qa, "/p/shop/triage/")

    def key(name, *, then):
        press(page, name)
        expect(page.get_by_text(then).filter(visible=True).first).to_be_visible()

    key("1", then="Application response. Press u to undo.")
    key("d", then="Decided by Quinn Tester")
    key("r", then="Stable")
    key("x", then="4 of 40 turns")
    key("a", then="Regression set")
    key("d", then="What it tests")
    with page.expect_download() as download:
        press(page, "d")

    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    [suite] = (each.parent for each in tmp_path.rglob("pytest.ini"))
    done = run_suite(suite, fake)
    assert (done.status, done.endings) == (0, {"long-reduced": "passed"})
