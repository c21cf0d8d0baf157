import os
import re
import shutil
import subprocess
import sys
from contextlib import closing

import httpx

from tests.portal.embedded.installation import CHECKOUT, Installation


def uv(*arguments):
    program = shutil.which("uv") or CHECKOUT / ".tools/bin/uv"
    settings = os.environ | {"UV_NATIVE_TLS": "1"}
    subprocess.run([program, "--quiet", *arguments], cwd=CHECKOUT, env=settings, check=True)


def test_the_wheel_serves_its_first_page_and_static_files_outside_the_checkout(tmp_path):
    venv = tmp_path / "venv"
    uv("build", "--wheel", "--python", sys.executable, "--out-dir", tmp_path)
    uv("venv", "--python", sys.executable, venv)
    uv("pip", "install", "--python", venv, "-c", "constraints.txt", *tmp_path.glob("*.whl"))

    with closing(Installation(tmp_path)) as installation:
        installation.command = [venv / "bin/turnmark"]
        installation.settings = {"PYTHONPATH": ""}
        server = installation.serve()
        server.stdout.readline()
        with httpx.Client(base_url=server.url, trust_env=False, timeout=60) as browser:
            page = browser.get(server.stdout.readline().strip())
            assert 'type="password"' in page.text
            assets = re.findall(r'"(/static/[^"#]+)', page.text)
            assert {"css", "js"} <= {asset.rpartition(".")[2] for asset in assets}
            assert {browser.get(asset).status_code for asset in assets} == {200}
