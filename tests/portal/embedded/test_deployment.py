"""The documented arrangement: nginx with TLS, servers of one's own, and a process for each role."""

import json
import re
import socket
import ssl
import subprocess
from contextlib import suppress

import httpx

from portal.embedded.programs import Program
from tests.portal.embedded.installation import CHECKOUT, eventually
from tests.support.cast import BAD, as_lines, chat

NGINX = Program("nginx", "nginx", "nginx")
ACCOUNT = {"name": "Ada", "email": "ada@example.com", "password": "plenty of words"}
CONFIGURATION = """
user root; daemon off; master_process off; pid pid; events {{}}
http {{
  access_log off; {temporary}
  server {{ listen 127.0.0.1:{port} ssl; ssl_certificate cert; ssl_certificate_key key;
    {location} }}
}}
"""


def start_proxy(installation, port, upstream):
    folder, programs = installation.folder, NGINX.install()
    certificate = "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=localhost"
    names = ("-addext", "subjectAltName=DNS:localhost")
    subprocess.run([programs / "openssl", *certificate.split(), *names], cwd=folder, check=True)
    documented = re.search(
        r"```nginx\n(.*?)```", (CHECKOUT / "docs/operations.md").read_text(), re.S
    )[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    temporary = " ".join(f"{kind}_temp_path spool;" for kind in kinds)
    location = documented.replace("http://127.0.0.1:8000", upstream)
    (folder / "nginx.conf").write_text(
        CONFIGURATION.format(port=port, location=location, temporary=temporary)
    )
    installation.start(
        NGINX.prefix / "sbin/nginx",
        "-p",
        folder,
        "-c",
        "nginx.conf",
        "-e",
        "stderr",
    )


def test_behind_a_proxy_with_external_servers_and_several_workers(installation):
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    owner = installation.use_services()
    installation.settings |= {
        "DATABASE_URL": owner.ask("environment.database_url()"),
        "REDIS_URL": owner.ask("environment.redis_url()"),
        "TURNMARK_SECRET_KEY": "0123456789abcdef" * 4,
        "TURNMARK_PUBLIC_URL": (public := f"https://localhost:{port}"),
        "TURNMARK_LOG_FORMAT": "json",
    }
    installation.data = installation.folder / "unused"
    assert installation.run("check", "--deploy", "--fail-level=WARNING").returncode == 0
    installation.run("migrate")
    web = installation.start(*installation.command, "web", "--port=0", stderr=subprocess.PIPE)
    link = next(line.strip() for line in web.stdout if "/join/" in line)
    [listening] = (
        c for c in installation.processes("--port=0")[0].net_connections() if c.status == "LISTEN"
    )
    start_proxy(installation, port, direct := f"http://127.0.0.1:{listening.laddr.port}")
    for _ in range(2):
        installation.start(*installation.command, "worker")
    trust = ssl.create_default_context(cafile=installation.folder / "cert")
    client = httpx.Client(
        base_url=public, verify=trust, follow_redirects=True, headers={"Origin": public}
    )

    def post(path, **options):
        return client.post(path, headers={"X-CSRFToken": client.cookies["csrftoken"]}, **options)

    def opens():
        with suppress(httpx.ConnectError):
            return client.get(link).is_success

    eventually(opens)
    post(link, data=ACCOUNT)
    post("/", data={"name": "Shop"})
    file = as_lines(*(chat(f"c{n}", *BAD) for n in range(250)))
    page = post("/p/shop/imports/new/", data={"dataset_name": "D"}, files={"files": file})

    assert page.url.path == "/p/shop/imports/1/", page.text[-900:]
    eventually(
        lambda: owner.ask("sql('select count(*) from transcripts_transcript')") == "250", seconds=60
    )
    assert "max-age" in page.headers["Strict-Transport-Security"]
    assert httpx.get(f"{direct}/readyz").text == "ok"
    assert client.get("/status/").text.count("Alive") == 2
    doctor = installation.run("doctor")
    assert (doctor.returncode, "No interactive worker" in doctor.stdout) == (0, True)
    httpx.get(direct, headers={"Host": "elsewhere.example"})
    assert json.loads(web.stderr.readline())["logger"] == "django.security.DisallowedHost"
    assert not installation.data.exists()
