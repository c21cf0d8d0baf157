"""`turnmark`, `manage.py` and `python -m portal`: Django's commands, with what each one needs."""

import contextlib
import difflib
import logging
import os
import signal
import sys
from argparse import Namespace
from collections.abc import Iterator
from importlib.metadata import version

import django
from django.core.management import get_commands, load_command_class
from django.db import connections
from django.utils.text import slugify

from portal import environment
from portal.embedded import backends, services
from portal.environment import SetupError

logger = logging.getLogger(__name__)

BAD_SETUP = 2
# `serve` starts the services itself, once it knows that its port is free.
WITHOUT_SERVICES = {
    "check",
    "diffsettings",
    "evalhub",
    "findstatic",
    "prepare",
    "sanitize",
    "serve",
}
WITHOUT_MIGRATING = {
    "dbshell",
    "makemigrations",
    "migrate",
    "restore",
    "showmigrations",
    "sqlmigrate",
}
DJANGO_OPTIONS = {
    "--force-color",
    "--no-color",
    "--pythonpath",
    "--settings",
    "--traceback",
    "--verbosity",
    "--version",
}


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    try:
        _dispatch(sys.argv[1:])
    except SetupError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_SETUP)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except BrokenPipeError:  # As in `turnmark sanitize FILE | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(128 + signal.SIGPIPE)


def _dispatch(arguments: list[str]) -> None:
    django.setup()
    match arguments:
        case [] | ["help" | "--help" | "-h"]:
            print(_overview())
        case ["version" | "--version"]:
            print(version("turnmark"))
        case ["help", name, *rest]:
            _run(name, [*rest, "--help"])
        case [name, *rest]:
            _run(name, rest)


def _run(name: str, arguments: list[str]) -> None:
    commands = get_commands()
    if name not in commands:
        guesses = difflib.get_close_matches(name, commands, n=1)
        advice = f"Did you mean {guesses[0]}?" if guesses else "See: turnmark --help"
        raise SetupError(f"There is no command named {name}. {advice}")
    command = load_command_class(commands[name], name)
    if name in _own_commands():
        command.suppressed_base_arguments = DJANGO_OPTIONS
    # Help and bad usage end here, before anything is downloaded or started.
    command._called_from_command_line = True  # type: ignore[attr-defined]
    options = command.create_parser("turnmark", name).parse_args(arguments)
    with _provisions(name):
        try:
            with _audited(name, options):
                command.run_from_argv(["turnmark", name, *arguments])
        except (SetupError, BrokenPipeError):
            raise
        except Exception:
            if options.traceback or name not in _own_commands():
                raise
            # Python would print the message, which may quote raw text, and exit as a failed rubric.
            logger.exception("%s broke. To see the error's message, add --traceback.", name)
            sys.exit(BAD_SETUP)


@contextlib.contextmanager
def _audited(name: str, options: Namespace) -> Iterator[None]:
    """Commands act for the operator. Each that reads or writes a project's data is logged."""
    from portal.accounts.models import Project
    from portal.audit.recording import counting_changes, record

    if not (hasattr(options, "project") or name in ("backup", "reset_password")):
        yield
        return
    action = " ".join([name, *(getattr(options, each, "") for each in ("verb", "format"))]).strip()
    with counting_changes() as changes:
        try:
            yield
        finally:
            slug = slugify(getattr(options, "project", ""), allow_unicode=True)
            project = Project.objects.filter(slug=slug).first()
            record(via="command", action=action, project=project, changes=dict(changes))


@contextlib.contextmanager
def _provisions(name: str) -> Iterator[None]:
    if name in WITHOUT_SERVICES:
        yield
        return
    environment.secret_key()
    with services.running():
        try:
            if name not in WITHOUT_MIGRATING:
                backends.require_redis()
                if environment.database_is_embedded():
                    backends.migrate()
                else:
                    backends.require_tables()
            yield
        finally:
            connections.close_all()


def _own_commands() -> dict[str, str]:
    return {name: app for name, app in get_commands().items() if app.startswith("portal.")}


def _overview() -> str:
    commands = sorted(_own_commands().items(), key=lambda item: (item[0] != "serve", item[0]))
    summaries = [
        f"  {name:<15} {load_command_class(app, name).help.splitlines()[0]}"
        for name, app in commands
    ]
    return "\n".join(
        [
            "Usage: turnmark COMMAND [OPTIONS]",
            "",
            *summaries,
            "",
            "`turnmark COMMAND --help` describes one. Django's commands work too, such as",
            "`migrate`, `changepassword` and `shell`.",
        ]
    )
