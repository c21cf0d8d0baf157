"""Against a real MLflow server, which lives in an environment of its own."""

import os
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version

import httpx
import pytest

from tests.portal.embedded.installation import CHECKOUT, eventually
from tests.support.cast import BAD, GOOD, chat, ingest, rubric_named, run_of


@pytest.fixture
def server(tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    monkeypatch.setenv("MLFLOW_TRACKING_URI", url := f"http://127.0.0.1:{port}")
    command = [
        *(
            shutil.which("uv") or CHECKOUT / ".tools/bin/uv",
            "tool",
            "run",
            "--python",
            sys.executable,
        ),
        *(f"mlflow=={version('mlflow-skinny')}", "server", f"--port={port}", "--workers=1"),
    ]
    quiet = {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false"}
    settings = os.environ | quiet | {"UV_NATIVE_TLS": "1", "MLFLOW_TRACKING_URI": ""}

    def answers():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health").is_success

    with subprocess.Popen(command, cwd=tmp_path, env=settings, start_new_session=True) as process:
        try:
            eventually(answers, seconds=180)
            yield f"{url}/api/2.0/mlflow"
        finally:
            os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.slow
def test_a_runs_settings_scores_and_pass_rate_arrive_without_its_text(project, turnmark, server):
    ingest(project, chat("good", *GOOD), chat("bad", *BAD))
    run_of(rubric_named(project, "Time", kind="must_say", phrases=["PM"]))

    done = turnmark("mlflow", "--project=shop")

    logged = httpx.get(f"{server}/runs/get", params={"run_id": done.out.strip()})
    data = logged.json()["run"]["data"]
    given = {each["key"]: each["value"] for each in data["metrics"] + data["params"]}
    assert (given["time/pass_rate"], given["time/failed"], given["Rubrics"]) == (0.5, 1, "Time v1")
    assert "Friday" not in logged.text
