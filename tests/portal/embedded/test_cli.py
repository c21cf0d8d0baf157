import http.server
import threading

import pytest

COUNT_USERS = ["shell", "-v0", "-c", "print(User.objects.count())"]


def test_help_lists_our_commands_and_needs_no_data_folder(installation):
    overview = installation.run("--help").stdout
    assert {"serve", "web", "worker", "prepare"} <= set(overview.split())
    assert "squashmigrations" not in overview
    assert "--queue" in installation.run("help", "worker").stdout
    assert not installation.data.exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["srve"], "Did you mean serve?"), (["worker", "--queue", "fast"], "invalid choice")],
)
def test_bad_usage_is_refused_before_anything_starts(installation, arguments, message):
    result = installation.run(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert not installation.data.exists()


def test_commands_that_start_together_migrate_once_and_leave_nothing_running(installation):
    commands = [installation.start(*installation.command, *COUNT_USERS) for _ in range(2)]
    assert [command.communicate()[0] for command in commands] == ["0\n", "0\n"]
    assert installation.processes() == []


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"DATABASE_URL": "mysql://me:hunter2@/x"}, "must look like postgresql://"),
        ({"DATABASE_URL": "postgresql:///x?host={folder}"}, "TURNMARK_SECRET_KEY must be set"),
        (
            {
                "DATABASE_URL": "postgresql://me:hunter2@/x?host={folder}",
                "TURNMARK_SECRET_KEY": "k",
            },
            "Check DATABASE_URL",
        ),
        ({"REDIS_URL": "unix://{folder}/nothing"}, "Check REDIS_URL"),
        ({"TURNMARK_DATA_DIR": "{folder}/file/data"}, "Set TURNMARK_DATA_DIR"),
        ({"TURNMARK_CACHE_DIR": "{folder}/file/cache"}, "Set TURNMARK_CACHE_DIR"),
    ],
)
def test_a_bad_setting_gets_advice_and_status_2(installation, settings, advice):
    (installation.folder / "file").touch()
    for name, value in settings.items():
        installation.settings[name] = value.format(folder=installation.folder)
    result = installation.run(*COUNT_USERS)
    assert result.returncode == 2
    assert advice in result.stderr
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr


def test_a_failed_download_says_what_to_do(installation):
    handler = http.server.BaseHTTPRequestHandler  # Refuses every method.
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as proxy:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{proxy.server_port}"
        installation.settings |= {"HTTPS_PROXY": address, "https_proxy": address}
        installation.settings["TURNMARK_CACHE_DIR"] = str(installation.folder / "cache")
        result = installation.run("serve", "--port", "0")
        proxy.shutdown()
    assert result.returncode == 2
    assert "Could not get PostgreSQL" in result.stderr
    assert "Check the network" in result.stderr


def test_an_external_database_is_migrated_only_on_request(installation):
    owner = installation.use_services()
    installation.settings |= {
        "DATABASE_URL": owner.ask("environment.database_url()"),
        "REDIS_URL": owner.ask("environment.redis_url()"),
        "TURNMARK_SECRET_KEY": "shared by every process",
    }
    installation.data = installation.folder / "other"
    assert "Run: turnmark migrate" in installation.run(*COUNT_USERS).stderr
    assert installation.run("migrate").returncode == 0
    assert installation.run(*COUNT_USERS).stdout == "0\n"
    assert not installation.data.exists()
