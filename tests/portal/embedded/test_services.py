import shutil
from pathlib import Path

import pytest

from tests.portal.embedded.installation import eventually


def leave(user):
    user.communicate()
    assert user.returncode == 0


def test_processes_share_the_services_and_the_last_one_out_stops_them(installation):
    first, second = installation.use_services(), installation.use_services()
    first.ask("""sql("create table kept as select 'still here' as note")""")
    first.ask("valkey.set('note', 'in memory')")
    leave(first)
    assert second.ask("valkey.get('note')") == "in memory"
    leave(second)
    assert installation.processes() == []

    later = installation.use_services()
    assert later.ask("sql('select note from kept')") == "still here"
    assert later.ask("valkey.get('note')") == "None"


def test_the_services_stop_when_their_only_user_is_killed(installation):
    user = installation.use_services()
    assert user.ask("sql('select 1')") == "1"
    assert installation.processes("valkey-server")
    user.kill()
    eventually(lambda: not installation.processes())


@pytest.mark.parametrize("victim", ["bin/postgres -D", "portal.embedded.keeper"])
def test_a_killed_service_comes_back_with_its_data(installation, victim):
    user = installation.use_services()
    user.ask("sql('create table kept as select 7 as number')")
    killed = installation.processes(victim)
    assert killed
    for process in killed:
        process.kill()
    eventually(lambda: set(installation.processes(victim)) - set(killed))
    eventually(lambda: user.ask("sql('select number from kept')") == "7")
    leave(user)
    assert installation.processes() == []


def test_a_data_folder_can_move_to_a_long_path_with_spaces_and_commas(installation):
    user = installation.use_services()
    user.ask("sql('create table kept as select 7 as number')")
    leave(user)
    elsewhere = installation.folder / ("Café, 100% of the team's " * 5) / "data"
    installation.data = shutil.copytree(
        installation.data, elsewhere, ignore=shutil.ignore_patterns("keeper")
    )
    user = installation.use_services()
    assert user.ask("sql('select number from kept'), valkey.ping()") == "(7, True)"


def test_first_use_downloads_into_a_cache_that_is_closed_to_other_users(installation):
    cache = installation.folder / "my cache"
    cache.mkdir(mode=0o700)
    installation.settings["TURNMARK_CACHE_DIR"] = str(cache)
    user = installation.use_services()
    assert user.ask("sql('create extension pg_trgm'), valkey.ping()") == "(None, True)"
    copy_for_root = user.ask("environment.short_path('programs')")
    leave(user)
    assert cache.stat().st_mode & 0o077 == 0
    assert not Path(copy_for_root).exists()


def test_postgresql_is_durable_private_discreet_and_reads_any_script(installation):
    user = installation.use_services()
    assert user.ask("sql('show fsync'), sql('show listen_addresses')") == "('on', '')"
    assert installation.data.stat().st_mode & 0o077 == 0
    user.ask("sql('create extension pg_trgm')")
    for word in ["Доставка", "παράδοση", "配送時間", "توصيل"]:
        assert user.ask(f"""sql("select similarity('{word}', upper('{word}'))")""") == "1.0"
    assert user.ask("""sql("select 'Delphine'::integer")""") == "InvalidTextRepresentation"
    leave(user)
    log = (installation.data / "postgres/log").read_text()
    assert "ready to accept connections" in log
    assert "Delphine" not in log


def test_a_service_whose_address_is_set_is_not_started(installation):
    installation.settings["DATABASE_URL"] = f"postgresql:///x?host={installation.folder}"
    user = installation.use_services()
    assert user.ask("valkey.ping()") == "True"
    assert not (installation.data / "postgres").exists()
