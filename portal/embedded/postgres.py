"""The embedded PostgreSQL. It listens only on a socket inside its own, private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from portal import environment
from portal.embedded.keeper import Launch
from portal.embedded.programs import Program
from portal.embedded.shared import Service
from portal.environment import SetupError

MAJOR = "18"
PROGRAM = Program("PostgreSQL", f"postgresql-{MAJOR}", f"postgresql {MAJOR}.*")

CLUSTER_OPTIONS = [
    "--username=turnmark",
    "--auth=trust",
    "--encoding=UTF8",
    # The built-in collation never changes under an index. pg_trgm asks libc what a letter is.
    "--locale-provider=builtin",
    "--builtin-locale=C.UTF-8",
    "--locale=C",
    f"--lc-ctype={'C.UTF-8' if sys.platform == 'linux' else 'en_US.UTF-8'}",
]
SETTINGS = [
    "listen_addresses=",
    "port=5432",
    "unix_socket_directories=.",
    "timezone=UTC",
    "max_connections=200",
    "random_page_cost=1.1",
    "jit=off",
    "default_toast_compression=lz4",  # Search reads it back several times as fast.
    # An error quotes the statement, the value or the failing row, so only its client hears of it.
    "log_min_messages=log",
    "log_min_error_statement=panic",
    "log_error_verbosity=terse",
    "log_parameter_max_length=0",
    "log_checkpoints=off",
]


def _prepare(folder: Path) -> Launch:
    cluster = folder / "cluster"
    launch = Launch(command=[], cwd=str(cluster), stop_signal=signal.SIGINT)
    programs = PROGRAM.install()
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        nobody = pwd.getpwnam("nobody")
        launch.user, launch.group = nobody.pw_uid, nobody.pw_gid
        programs = _within_reach(programs, launch)
    if not cluster.exists():
        _create(cluster, programs, launch)
    _check_version(cluster)
    _hand_over(cluster, launch)
    # We hold the service's lock, so these are stale, even if their process id is in use again.
    for leftover in ["postmaster.pid", ".s.PGSQL.5432.lock"]:
        (cluster / leftover).unlink(missing_ok=True)
    launch.command = [str(programs / "postgres"), "-D", _path_from_inside(cluster, launch)]
    launch.command += [f"--{setting}" for setting in SETTINGS]
    return launch


def _path_from_inside(cluster: Path, launch: Launch) -> str:
    """Name the working folder in a way that needs no right to pass through the folders above."""
    return str(cluster) if launch.user is None else "/proc/self/cwd"


def _within_reach(programs: Path, launch: Launch) -> Path:
    """Return programs that the service's user can run: a copy, if the cache is closed to it."""
    try:
        _run([str(programs / "postgres"), "--version"], Path("/"), launch)
    except SetupError:
        copy = environment.short_path("programs")
        shutil.rmtree(copy, ignore_errors=True)
        copy.mkdir(mode=0o755)
        copy.chmod(0o755)
        launch.temporary.append(str(copy))
        return PROGRAM.copy_to(copy)
    return programs


def _create(cluster: Path, programs: Path, launch: Launch) -> None:
    draft = cluster.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(mode=0o700)
    _hand_over(draft, launch)
    location = ["-D", _path_from_inside(draft, launch)]
    _run([str(programs / "initdb"), *location, *CLUSTER_OPTIONS], draft, launch)
    single_user = [str(programs / "postgres"), "--single", *location, "--exit_on_error=on"]
    _run([*single_user, "postgres"], draft, launch, sql="CREATE DATABASE turnmark")
    draft.rename(cluster)


def _check_version(cluster: Path) -> None:
    found = (cluster / "PG_VERSION").read_text().strip()
    if found != MAJOR:
        raise SetupError(
            f"{cluster} was made by PostgreSQL {found}, and this Turnmark runs {MAJOR}. Use the "
            "Turnmark that made it, or move the data with pg_upgrade."
        )


def _hand_over(cluster: Path, launch: Launch) -> None:
    """Give the cluster to the service's user: it is new, or was copied here by someone else."""
    if launch.user is not None and cluster.stat().st_uid != launch.user:
        for path in [*cluster.rglob("*"), cluster]:
            os.lchown(path, launch.user, launch.group or -1)
    cluster.chmod(0o700)


def _run(command: list[str], cwd: Path, launch: Launch, sql: str = "") -> None:
    try:
        subprocess.run(
            command,
            input=sql,
            cwd=cwd,
            env=launch.env,
            user=launch.user,
            group=launch.group,
            extra_groups=None if launch.user is None else [],
            capture_output=True,
            text=True,
            check=True,
        )
    except (OSError, subprocess.CalledProcessError) as error:
        raise SetupError(
            f"Could not set up PostgreSQL: {getattr(error, 'stderr', error)}\n"
            "Put TURNMARK_DATA_DIR and TURNMARK_CACHE_DIR on a local disk with space to spare, "
            "or set DATABASE_URL to use your own server."
        ) from error


def _is_ready() -> bool:
    try:
        status = (environment.data_dir() / "postgres/cluster/postmaster.pid").read_text()
    except FileNotFoundError:
        return False
    return status.split()[-1:] == ["ready"]


SERVICE = Service("postgres", _prepare, _is_ready)
