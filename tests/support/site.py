"""`turnmark serve` on the tests' own data folder, and Chromium to use it with."""

import os
from contextlib import closing
from pathlib import Path

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from tests import chromium
from tests.portal.embedded.installation import Installation, eventually

PATIENCE_MS = 40_000


def sharing_our_data(folder):
    installation = Installation(folder)
    installation.data = Path(os.environ["TURNMARK_DATA_DIR"])
    return installation


@pytest.fixture(scope="module")
def site(running_services, tmp_path_factory):
    with closing(sharing_our_data(tmp_path_factory.mktemp("site"))) as installation:
        installation.url = installation.serve().url
        yield installation


@pytest.fixture(scope="module")
def browser():
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright keeps an event loop running.
        expect.set_options(timeout=PATIENCE_MS)
        yield playwright.chromium.launch(executable_path=chromium.executable())


@pytest.fixture
def visit(site, browser, database):
    """Opens a window, signed in as a member of the cast or as nobody. Any error in the console,
    which includes a breach of the content policy, and any request elsewhere fails the test.
    """
    contexts, problems = [], []

    def open_window(person=None, path="/"):
        size = {"width": 1440, "height": 900}
        contexts.append(context := browser.new_context(base_url=site.url, viewport=size))
        context.set_default_timeout(PATIENCE_MS)
        if person:
            session = person.cookies["sessionid"]
            context.add_cookies([{"name": session.key, "value": session.value, "url": site.url}])
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", problems.append)
        page.on("console", lambda line: line.type == "error" and problems.append(line.text))
        page.on("request", lambda sent: sent.url.startswith(site.url) or problems.append(sent.url))
        page.goto(path)
        return page

    yield open_window
    for context in contexts:
        context.close()
    assert not problems, site.log()


def press(page, key):
    """Press a key once the page's scripts listen for it."""
    page.wait_for_load_state()
    page.keyboard.press(key)


def signed_in(site, person):
    """An HTTP client with this member's session, for what a browser cannot show."""
    client = httpx.Client(base_url=site.url, follow_redirects=True, timeout=60)
    client.cookies["sessionid"] = person.cookies["sessionid"].value
    client.get("/")
    client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
    return client


def ended(work):
    """Wait for an import or a run, which the site's own workers do."""
    eventually(lambda: work.refresh_from_db() or not work.progress, seconds=60)
    return work
