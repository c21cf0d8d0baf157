import signal
import socket
from urllib.parse import urlsplit

import httpx
import pytest

from tests.portal.embedded.installation import eventually

pytestmark = pytest.mark.usefixtures("earlier_start")


def get(url):
    return httpx.get(url, follow_redirects=True, trust_env=False, timeout=60)


def test_serve_invites_an_administrator_replaces_the_dead_and_stops_cleanly(installation):
    server = installation.serve()
    assert "first administrator" in server.stdout.readline()
    assert 'type="password"' in get(server.stdout.readline().strip()).text
    eventually(lambda: len(installation.processes("turnmark-bulk")) >= 2, seconds=60)
    assert len(installation.processes("turnmark-warm")) == 1

    for role in ["turnmark-warm", "turnmark-web"]:
        killed = set(installation.processes(role))
        for process in killed:
            process.kill()
        eventually(lambda role=role, killed=killed: set(installation.processes(role)) - killed)
    assert get(server.url).status_code == 200

    server.send_signal(signal.SIGINT)
    assert server.wait(30) == 0
    assert installation.processes() == []
    assert "Traceback" not in installation.log()


def test_nothing_outlives_a_killed_serve(installation):
    server = installation.serve()
    eventually(lambda: installation.processes("turnmark-bulk"), seconds=60)
    server.kill()
    eventually(lambda: not installation.processes())


def test_web_runs_no_worker_logs_no_request_and_stops_on_sigterm(installation):
    server = installation.serve("web")
    assert installation.processes("turnmark-bulk") == []
    assert get(f"{server.url}/missing?search=Delphine").status_code == 404
    with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as visitor:
        visitor.sendall(b"GET /?search=Delphine\r\n\r\n")
        assert b"400" in visitor.recv(100)
    server.terminate()
    assert server.wait(30) == 0
    assert installation.processes() == []
    assert "Invalid request" in installation.log()
    assert "Delphine" not in installation.log()


def test_a_busy_port_gets_advice(installation):
    with socket.create_server(("127.0.0.1", 0)) as occupant:
        port = occupant.getsockname()[1]
        result = installation.run("serve", "--port", str(port))
    assert result.returncode == 2
    assert f"Port {port} is in use" in result.stderr
    assert f"--port {port + 1}" in result.stderr
    assert installation.processes() == []
