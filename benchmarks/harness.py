"""`turnmark serve` in a temporary folder. Importing this sets Django up on that same folder."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import django
import httpx
import psutil
from playwright.sync_api import Page, sync_playwright

from tests import chromium

os.environ["TURNMARK_DATA_DIR"] = tempfile.mkdtemp(prefix="turnmark-benchmark-")
atexit.register(shutil.rmtree, os.environ["TURNMARK_DATA_DIR"], ignore_errors=True)
os.environ.update(DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="portal.settings")
django.setup()

ACCOUNT = {"name": "Benchmark", "email": "benchmark@example.com", "password": "only for timing"}


@dataclass
class Site:
    process: psutil.Process
    client: httpx.Client  # Signed in as the administrator.

    def post(self, path: str, **data: object) -> httpx.Response:
        token = {"X-CSRFToken": self.client.cookies["csrftoken"]}
        return self.client.post(path, data=data, headers=token)

    @contextmanager
    def window(self) -> Iterator[Page]:
        url = str(self.client.base_url)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium.executable())
            page = browser.new_page(base_url=url, viewport={"width": 1440, "height": 900})
            cookies = self.client.cookies.items()
            page.context.add_cookies([{"name": n, "value": v, "url": url} for n, v in cookies])
            yield page

    def bulk_workers(self) -> list[psutil.Process]:
        return [each for each in self.process.children(recursive=True) if "bulk" in each.name()]

    def wait_until_idle(self) -> None:
        """Until the workers have loaded what they load."""
        wait_for(self.bulk_workers)
        processes = self.process.children(recursive=True)
        while sum(each.cpu_percent(0.1) for each in processes if each.is_running()) > 30:
            time.sleep(0.2)


@contextmanager
def serving(*, is_first: bool = True) -> Iterator[Site]:
    command = [sys.executable, "-m", "portal", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            [address] = re.findall(r"http\S+", server.stdout.readline())
            site = Site(psutil.Process(server.pid), httpx.Client(base_url=address, timeout=600))
            if is_first:
                site.client.get(
                    link := next(line.strip() for line in server.stdout if "/join/" in line)
                )
                site.post(link, **ACCOUNT)
            yield site
        finally:
            django.db.connections.close_all()
            server.terminate()


def wait_for(condition: Callable[[], object], *, every: float = 0.1) -> None:
    while not condition():
        time.sleep(every)
