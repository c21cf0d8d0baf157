"""Makes PostgreSQL and Redis fit for use, or says why they are not."""

import sys

import redis
from django.core.management import call_command
from django.db import DatabaseError, OperationalError, connection
from django.db.migrations.executor import MigrationExecutor

from portal import environment
from portal.environment import SetupError

MIGRATION_LOCK = int.from_bytes(b"turnmark")


def migrate() -> None:
    """Apply whatever is missing. Processes that start together take turns."""
    _connect()
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        if _is_behind():
            print("Updating the database...", file=sys.stderr)
            call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        raise SetupError(
            f"Could not update the database: {str(error).strip()}\n"
            "Turnmark needs the right to create tables and the pg_trgm extension. "
            "To see which step fails, run: turnmark migrate"
        ) from error
    finally:
        connection.close()  # Releases the lock.


def require_tables() -> None:
    _connect()
    if _is_behind():
        raise SetupError("The database's tables are missing or out of date. Run: turnmark migrate")


def require_redis() -> None:
    try:
        with redis.Redis.from_url(environment.redis_url(), socket_timeout=10) as server:
            server.ping()
    except (redis.RedisError, ValueError) as error:
        raise SetupError(
            f"Cannot reach Redis: {error}\nCheck REDIS_URL, or unset it to use the embedded Valkey."
        ) from error


def _connect() -> None:
    try:
        connection.ensure_connection()
    except OperationalError as error:
        raise SetupError(
            f"Cannot reach PostgreSQL: {str(error).strip()}\n"
            "Check DATABASE_URL, or unset it to use the embedded database."
        ) from error


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))
