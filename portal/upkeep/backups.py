"""A backup is a zip file: PostgreSQL's own dump, and what is known about the secret key."""

import json
import os
import subprocess
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils.crypto import salted_hmac

from portal import environment
from portal.accounts.models import Project, User
from portal.embedded import backends, postgres
from portal.environment import SetupError
from portal.work import delivery
from portal.work.models import Queue

FORMAT = 1
DUMP, MANIFEST = "database.dump", "turnmark.json"


def back_up(path: Path) -> None:
    """One snapshot, so it is safe while people work. The file appears only once it is whole."""
    key = environment.secret_key()
    manifest = {
        "format": FORMAT,
        "release": version("turnmark"),
        "migrations": sorted(MigrationRecorder(connection).applied_migrations()),
        "key_check": _check_of(key),
        # A key from the environment is kept wherever its operator keeps secrets.
        "secret_key": None if os.environ.get("TURNMARK_SECRET_KEY") else key,
    }
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        dump, draft = Path(folder, DUMP), Path(folder, "backup")
        _run("pg_dump", "--format=custom", "--exclude-table-data=django_session", f"--file={dump}")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w") as archive:
            archive.writestr(MANIFEST, json.dumps(manifest))
            archive.write(dump, DUMP)
        with draft.open("rb") as file:
            os.fsync(file.fileno())
        draft.replace(path)


def restore(path: Path) -> None:
    """Only into an installation that has nothing to lose. Unfinished work goes on by itself."""
    _require_empty()
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as folder:
            manifest = json.loads(archive.read(MANIFEST))
            known = MigrationLoader(None).disk_migrations.keys()
            if manifest["format"] > FORMAT or not known >= set(map(tuple, manifest["migrations"])):
                raise SetupError(f"It was made by Turnmark {manifest['release']}. Upgrade first.")
            dump = archive.extract(DUMP, folder)
            _adopt_key(manifest["secret_key"], manifest["key_check"])
            with connection.cursor() as cursor:
                for table in connection.introspection.table_names():
                    cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)} CASCADE")
            _run(
                "pg_restore",
                "--single-transaction",
                "--no-owner",
                "--no-acl",
                "--no-comments",
                dump,
            )
    except (zipfile.BadZipFile, KeyError, ValueError):
        raise SetupError(f"{path} is not a Turnmark backup, or is damaged.") from None
    backends.migrate()
    connection.cursor().execute("ANALYZE")


def _require_empty() -> None:
    tables = set(connection.introspection.table_names())
    ours = {*connection.introspection.django_table_names(), "django_migrations"}
    has_data = any(m._meta.db_table in tables and m.objects.exists() for m in (User, Project))
    if has_data or tables - ours:
        raise SetupError(
            "This database is not empty. Restore into a new TURNMARK_DATA_DIR, or a new database."
        )
    if any(map(delivery.worker_is_alive, Queue.values)):
        raise SetupError("Turnmark is running here. Stop it first.")


def _adopt_key(saved: str | None, check: str) -> None:
    if _check_of(environment.secret_key()) == check:
        return
    if saved and not os.environ.get("TURNMARK_SECRET_KEY"):
        (environment.data_dir() / "secret-key").write_text(saved)
    else:
        place = f"secret_key in the backup's {MANIFEST}" if saved else "the key it was made with"
        raise SetupError(f"Set TURNMARK_SECRET_KEY to {place}, and restore it again.")


def _check_of(key: str) -> str:
    return salted_hmac("turnmark", "backup", secret=key, algorithm="sha256").hexdigest()


def _run(program: str, *arguments: str) -> None:
    database = settings.DATABASES["default"]
    # In the environment, since other users of the machine can read a command line.
    given = {name: database.get(name) for name in ("HOST", "PORT", "USER", "PASSWORD")}
    given |= {name.upper(): value for name, value in database.get("OPTIONS", {}).items()}
    variables = os.environ | {f"PG{name}": str(value) for name, value in given.items() if value}
    command = [
        str(postgres.PROGRAM.install() / program),
        f"--dbname={database['NAME']}",
        *arguments,
    ]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
    if done.returncode:  # Its further lines can quote a row.
        raise SetupError(f"{program} failed. {next(iter(done.stderr.splitlines()), '')}")
