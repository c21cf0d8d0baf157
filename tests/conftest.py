"""Each test process has a data folder of its own, with real PostgreSQL and Valkey in it."""

import os
import shutil
import tempfile

import django
from django.test.utils import setup_test_environment

pytest_plugins = [
    "tests.support.services",
    "tests.support.cast",
    "tests.support.site",
    "tests.support.receiver",
    "tests.fake_bot",
]

for name in list(os.environ):
    is_ours = name.startswith("TURNMARK_") and name != "TURNMARK_CACHE_DIR"
    if is_ours or name in ("DATABASE_URL", "REDIS_URL"):
        del os.environ[name]
DATA_DIR = os.environ["TURNMARK_DATA_DIR"] = tempfile.mkdtemp(prefix="turnmark-tests-")
os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
django.setup()
setup_test_environment()


def pytest_unconfigure():
    shutil.rmtree(DATA_DIR, ignore_errors=True)
