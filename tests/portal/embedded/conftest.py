import shutil
from contextlib import closing

import pytest

from tests.portal.embedded.installation import Installation


@pytest.fixture
def installation(tmp_path):
    with closing(Installation(tmp_path)) as installation:
        yield installation


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    with closing(Installation(tmp_path_factory.mktemp("migrated"))) as installation:
        assert installation.run("migrate").returncode == 0
    return installation.data


@pytest.fixture
def earlier_start(installation, migrated_data):
    """Give the installation its tables, which is quicker than letting it create them."""
    shutil.copytree(migrated_data, installation.data, ignore=shutil.ignore_patterns("keeper"))
