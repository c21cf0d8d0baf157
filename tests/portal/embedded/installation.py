"""A Turnmark of its own for one test, run from outside as an operator would."""

import contextlib
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import psutil

CHECKOUT = Path(__file__).parents[3]

# Holds the services until its input ends, and prints the value of each line that it reads.
USER_OF_SERVICES = """
import sys, psycopg, redis
from portal import environment
from portal.embedded import services

def sql(statement):
    try:
        with psycopg.connect(environment.database_url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.description and cursor.fetchone()[0]
    except psycopg.Error as error:
        return type(error).__name__

with services.running():
    valkey = redis.from_url(environment.redis_url(), decode_responses=True)
    for line in sys.stdin:
        print(eval(line), flush=True)
"""


def eventually(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.05)
    return value


class Installation:
    def __init__(self, folder):
        self.folder = folder
        self.data = folder / "data"
        self.command = [sys.executable, str(CHECKOUT / "manage.py")]
        self.settings = {"PYTHONPATH": str(CHECKOUT)}
        self._started = []

    def start(self, *command, **options):
        ours = ("TURNMARK_PUBLIC_URL", "TURNMARK_SECRET_KEY", "DATABASE_URL", "REDIS_URL")
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        settings = inherited | {"TURNMARK_DATA_DIR": str(self.data)} | self.settings
        # In a session of its own, its low-priority workers do not give way to other tests.
        pipes = {
            "stdin": subprocess.PIPE,
            "stdout": subprocess.PIPE,
            "start_new_session": True,
        } | options
        process = subprocess.Popen(command, cwd=self.folder, env=settings, text=True, **pipes)
        self._started.append(process)
        return process

    def run(self, *arguments):
        process = self.start(*self.command, *arguments, stderr=subprocess.PIPE)
        output = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    def serve(self, role="serve"):
        """Return the process, with its `url`, once it has printed that."""
        with (self.folder / "log").open("w") as log:
            process = self.start(*self.command, role, "--port", "0", stderr=log)
        address = re.search(r"http://\S+", process.stdout.readline())
        assert address, self.log()
        process.url = address[0]
        return process

    def log(self):
        return (self.folder / "log").read_text()

    def use_services(self):
        """Return a process whose `ask` evaluates Python, with `sql` and `valkey` at hand."""
        process = self.start(sys.executable, "-c", USER_OF_SERVICES)

        def ask(expression):
            print(expression, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        process.ask = ask
        return process

    def processes(self, containing=""):
        """Return what runs in this test's own folder, which is all that the test has started."""
        found = []
        for process in psutil.process_iter():
            with contextlib.suppress(psutil.Error):
                is_ours = Path(process.cwd()).is_relative_to(self.folder)
                if is_ours and containing in " ".join([process.name(), *process.cmdline()]):
                    found.append(process)
        return found

    def close(self):
        for process in self._started:
            with process:
                process.kill()
        eventually(lambda: not self.processes())
